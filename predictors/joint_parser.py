"""The predictor that `Predictor.from_path` gives for a joint parser."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from allennlp.data import Instance
from allennlp.predictors import Predictor
from overrides import overrides

from predictors.analyser import Analyser
from predictors.analysis import Analysis
from predictors.events import EventQuery, with_tasks_for_events
from predictors.inputs import Failure
from semparse_models.data.sentence_field import sentence_of
from semparse_models.formats import jsonl
from semparse_models.formats.codecs import ONLY_TASK
from semparse_models.formats.jsonl import Json
from semparse_models.formats.tables import frame_rows
from semparse_models.models.parser import Parser
from semparse_models.structures import Document


def _objects(texts: Iterable[Any]) -> Iterator[Any]:
    if isinstance(texts, str | dict):
        raise TypeError("this takes many texts; put a single one in a list")
    return ({"text": text} if isinstance(text, str) else text for text in texts)


class DocumentPredictor(Predictor):
    """AllenNLP's methods, for a subclass that defines `_answers` and `to_json`."""

    def _answers(self, inputs: Sequence[Any]) -> Iterable[Document | Failure]:
        raise NotImplementedError

    def to_json(self, answer: Document | Failure) -> Json:
        raise NotImplementedError

    @overrides(check_signature=False)
    def predict_json(self, inputs: Json) -> Json:
        """Raises `InputError`, which is a `ValueError`, if the input is bad."""
        (answer,) = self._answers([inputs])
        if isinstance(answer, Failure):
            raise answer.error
        return self.to_json(answer)

    @overrides(check_signature=False)
    def predict_batch_json(self, inputs: Sequence[Any]) -> list[Json]:
        """A bad input gets `{"error": ...}` in its place."""
        return list(map(self.to_json, self._answers(inputs)))

    @overrides(check_signature=False)
    def predict_instance(self, instance: Instance) -> Json:
        return self.predict_batch_instance([instance])[0]

    @overrides(check_signature=False)
    def predict_batch_instance(self, instances: Sequence[Instance]) -> list[Json]:
        return self.predict_batch_json([Document.of(sentence_of(each)) for each in instances])

    @overrides(check_signature=False)
    def load_line(self, line: str) -> Any:
        return jsonl.loads(line)


@Predictor.register("joint_parser")
class JointPredictor(DocumentPredictor, Analyser):
    """Takes and returns the JSON objects of docs/json.md, in input order.

    The methods that take or give records are for this package's own use.
    """

    def event_query(self, **options: Any) -> EventQuery:
        """Tasks that the user names must be the model's own."""
        if options.get("tasks") or self._model_for_events is self._model:
            return EventQuery.checked(self._model, **options)
        selection, table = EventQuery.checked(self._model_for_events, **options)
        return EventQuery(replace(selection, model=self._model_for_events), table)

    @cached_property
    def _model_for_events(self) -> Parser:
        return with_tasks_for_events(self._model)

    def to_json(self, answer: Document | Failure) -> Json:
        if isinstance(answer, Failure):
            return answer.to_json()
        analysis = Analysis(jsonl.to_json(answer))
        analysis.glossary = self.glossary
        return analysis

    def _answers(self, inputs: Sequence[Any]) -> Iterable[Document | Failure]:
        return self.stream(inputs, len(inputs) or 1)

    def pipe(
        self, texts: Iterable[str | Json], batch_size: int = 256, **options: Any
    ) -> Iterator[Json]:
        """Streams the analyses of texts, or of input objects, with errors in place.

        The options are `tasks`, `frames`, `family`, `lexicon` and `min_confidence`, as for
        `allennlp parse`.
        """
        yield from map(
            self.to_json, self.stream(_objects(texts), batch_size, self.select(**options))
        )

    def rows(
        self, texts: Iterable[str | Json], batch_size: int = 256, **options: Any
    ) -> Iterator[Json]:
        """Streams a row for each argument, or for a frame with none, ready for a DataFrame.

        A row has its input's `id`, or else its place from 0, and the keys of its `meta`. A bad
        input gets one row, with an `error`. It takes `pipe`'s options, except `tasks`.
        """
        wanted = self.select(ONLY_TASK["csv"], **options)
        for place, answer in enumerate(self.stream(_objects(texts), batch_size, wanted)):
            if isinstance(answer, Failure):
                yield answer.to_row(place)
            else:
                yield from frame_rows.rows(answer, place)

    def events(
        self, texts: Iterable[str | Json], batch_size: int = 256, **options: Any
    ) -> Iterator[Json]:
        """Streams a row for each event, as `allennlp events` writes them, ready for a DataFrame.

        Ids, `meta` and errors are as in `rows`.
        It takes `status`, `modality`, `all` and the options of `pipe`.
        """
        query = self.event_query(**options)
        for place, answer in enumerate(self.stream(_objects(texts), batch_size, query.selection)):
            yield from query.rows(answer, place)

    @overrides(check_signature=False)
    def dump_line(self, outputs: Json) -> str:
        return jsonl.dumps(outputs)

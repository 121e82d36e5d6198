"""The predictor that `Predictor.from_path` gives for a joint parser."""

from collections import ChainMap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from allennlp.data import Instance
from allennlp.predictors import Predictor
from overrides import overrides

from predictors.analysis import Analysis
from predictors.events import EventQuery, rolesets_of, with_tasks_for_events
from predictors.inputs import Failure, with_sentences
from predictors.selection import Selection
from semparse_models.data.sentence_field import sentence_of
from semparse_models.drawing.glossary import Glossary
from semparse_models.errors import InputError
from semparse_models.formats import jsonl
from semparse_models.formats.codecs import ONLY_TASK
from semparse_models.formats.json_input import read_input
from semparse_models.formats.jsonl import Json
from semparse_models.formats.tables import frame_rows
from semparse_models.models.parser import Parser
from semparse_models.structures import Document, Sentence

_DEFAULT = Selection()
#: Inputs are held until they have this many characters, however few they are.
_WINDOW = 100_000
#: Past this many tokens, memory goes mostly to pairs of tokens, so a batch gets fewer words.
_LONG_SENTENCE = 250


def _windows(
    inputs: Iterable[Document | Failure], count: int
) -> Iterator[list[Document | Failure]]:
    """Groups of inputs. Each is given as soon as it is full, without waiting for the next input."""
    window, size = [], 0
    for document in inputs:
        window.append(document)
        size += len(document.text) if isinstance(document, Document) else 0
        if len(window) == count or size >= _WINDOW:
            yield window
            window, size = [], 0
    if window:
        yield window


def batches_by_length(lengths: dict[int, int], words: int) -> Iterator[list[int]]:
    """The keys, in batches of like lengths that each have about this many words when padded."""
    batch: list[int] = []
    for index in sorted(lengths, key=lengths.__getitem__):
        size = lengths[index] * max(1, lengths[index] / _LONG_SENTENCE)
        if batch and size * (len(batch) + 1) > words:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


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
class JointPredictor(DocumentPredictor):
    """Takes and returns the JSON objects of docs/json.md, in input order.

    The methods that take or give records are for this package's own use.
    """

    def select(self, *options: Any, **named_options: Any) -> Selection:
        """It takes the options of `Selection.checked`."""
        return Selection.checked(self._model, *options, **named_options)

    def event_query(self, **options: Any) -> EventQuery:
        """Tasks that the user names must be the model's own."""
        if options.get("tasks") or self._model_for_events is self._model:
            return EventQuery.checked(self._model, **options)
        selection, table = EventQuery.checked(self._model_for_events, **options)
        return EventQuery(replace(selection, model=self._model_for_events), table)

    @cached_property
    def _model_for_events(self) -> Parser:
        return with_tasks_for_events(self._model)

    @cached_property
    def glossary(self) -> Glossary:
        """What the model's frames, rolesets and roles mean, for drawings."""
        tasks, vocab = self._model.tasks.values(), self._model.vocab
        return Glossary(
            ChainMap(*(dict(task.definitions()) for task in tasks)),
            vocab.ontology.role_definitions,
            rolesets_of(self._model),
            vocab.language,
        )

    def to_json(self, answer: Document | Failure) -> Json:
        if isinstance(answer, Failure):
            return answer.to_json()
        analysis = Analysis(jsonl.to_json(answer))
        analysis.glossary = self.glossary
        return analysis

    def read(self, value: Any) -> Document | Failure:
        vocab = self._model.vocab
        if isinstance(value, InputError):
            return Failure(value)
        try:
            return read_input(value, vocab.ontology.roles or None, vocab.language)
        except InputError as error:
            name = value.get("id") if isinstance(value, dict) else getattr(value, "id", None)
            return Failure(error, name)

    def analyse(
        self, documents: Sequence[Document], wanted: Selection = _DEFAULT
    ) -> list[Document]:
        model = wanted.model or self._model
        # Targets that were given for a task which will not run are not echoed.
        sentences = [
            sentence.with_only(*(wanted.tasks or model.tasks))
            for document in documents
            for sentence in document.sentences
        ]
        lengths = {}  # Of the sentences that need the model, by their places.
        for index, sentence in enumerate(sentences):
            if sentence.words and (answer := wanted.skipped(sentence)):
                sentences[index] = answer
            elif sentence.words:
                lengths[index] = len(sentence)

        def parse(batch: list[int]) -> list[Sentence]:
            questions = [sentences[index] for index in batch]
            return model.parse(questions, wanted.tasks, wanted.labels, wanted.lexicon)

        batches = list(batches_by_length(lengths, model.batch_words))
        # The longest come last, and are parsed one batch at a time for the sake of memory.
        short = [batch for batch in batches if lengths[batch[-1]] <= _LONG_SENTENCE]
        parsed = [*model.map_batches(parse, short), *map(parse, batches[len(short) :])]
        for batch, answers in zip(batches, parsed, strict=True):
            for index, answer in zip(batch, answers, strict=True):
                sentences[index] = wanted.filtered(answer, sentences[index])
        return with_sentences(documents, sentences)

    def stream(
        self, values: Iterable[Any], batch_size: int, wanted: Selection = _DEFAULT
    ) -> Iterator[Document | Failure]:
        if batch_size < 1:
            raise InputError(f"batch_size must be 1 or more, not {batch_size}")
        for batch in _windows(map(self.read, values), batch_size):
            documents = [entry for entry in batch if isinstance(entry, Document)]
            parsed = iter(self.analyse(documents, wanted))
            yield from (entry if isinstance(entry, Failure) else next(parsed) for entry in batch)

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

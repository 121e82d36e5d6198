"""The predictor that `Predictor.from_path` gives for a joint parser."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from allennlp.data import Instance
from allennlp.predictors import Predictor
from more_itertools import chunked
from overrides import overrides

from dataset_readers.formats import jsonl
from dataset_readers.formats.jsonl import Json
from predictors.inputs import read_input
from semparse_models.errors import InputError
from semparse_models.models.sentence_field import sentence_of
from semparse_models.structures import Document, Sentence


def _batches(sentences: Sequence[Sentence], words: int) -> Iterator[list[int]]:
    """The indices of the sentences that have tokens, in batches of like lengths."""
    batch: list[int] = []
    for length, index in sorted((len(s), index) for index, s in enumerate(sentences) if s.words):
        if batch and length * (len(batch) + 1) > words:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


def _error_json(error: InputError, value: Any) -> Json:
    has_id = isinstance(value, dict) and value.get("id") is not None
    return {"error": error.problem} | ({"id": value["id"]} if has_id else {})


@Predictor.register("joint_parser")
class JointPredictor(Predictor):
    """Takes and returns the JSON objects of docs/json.md, in input order."""

    def _read(self, value: Any) -> Document:
        return read_input(
            value, self._model.vocab.ontology.roles if "frames" in self._model.tasks else None
        )

    def _analyse(self, documents: Sequence[Document]) -> list[Json]:
        sentences = [sentence for document in documents for sentence in document.sentences]
        if "frames" not in self._model.tasks:
            sentences = [replace(sentence, frames=None) for sentence in sentences]
        for batch in _batches(sentences, self._model.batch_words):
            answers = self._model.parse([sentences[index] for index in batch])
            for index, answer in zip(batch, answers, strict=True):
                sentences[index] = answer
        parsed = iter(sentences)
        return [
            jsonl.to_json(replace(d, sentences=tuple(next(parsed) for _ in d.sentences)))
            for d in documents
        ]

    @overrides(check_signature=False)
    def predict_json(self, inputs: Json) -> Json:
        """Raises `InputError`, which is a `ValueError`, if the input is bad."""
        return self._analyse([self._read(inputs)])[0]

    @overrides(check_signature=False)
    def predict_batch_json(self, inputs: Sequence[Json]) -> list[Json]:
        """A bad input gets `{"error": ...}` in its place."""
        documents, errors = [], {}
        for index, value in enumerate(inputs):
            try:
                documents.append(self._read(value))
            except InputError as error:
                errors[index] = _error_json(error, value)
        outputs = iter(self._analyse(documents))
        return [errors.get(index) or next(outputs) for index in range(len(inputs))]

    def pipe(self, texts: Iterable[str | Json], batch_size: int = 64) -> Iterator[Json]:
        """Streams the analyses of texts, or of input objects, with errors in place."""
        if isinstance(texts, str | dict):
            raise TypeError("pipe takes many texts; put a single one in a list")
        if batch_size < 1:
            raise InputError(f"batch_size must be 1 or more, not {batch_size}")
        for batch in chunked(texts, batch_size):
            inputs = [{"text": text} if isinstance(text, str) else text for text in batch]
            yield from self.predict_batch_json(inputs)

    @overrides(check_signature=False)
    def predict_instance(self, instance: Instance) -> Json:
        return self.predict_batch_instance([instance])[0]

    @overrides(check_signature=False)
    def predict_batch_instance(self, instances: Sequence[Instance]) -> list[Json]:
        return self._analyse([Document.of(sentence_of(i).without_answers()) for i in instances])

    @overrides(check_signature=False)
    def load_line(self, line: str) -> Any:
        return jsonl.loads(line)

    @overrides(check_signature=False)
    def dump_line(self, outputs: Json) -> str:
        return jsonl.dumps(outputs)

"""The parses that were scored, laid out as their corpus is, so that `score` can pair the two."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from allennlp.data import DatasetReader

from dataset_readers.corpus_reader import CorpusReader
from semparse_models.data.sentence_field import sentence_of
from semparse_models.errors import InputError
from semparse_models.files import atomic_write
from semparse_models.formats import jsonl
from semparse_models.formats.source import Report, Source
from semparse_models.structures import Document, Sentence

#: Each corpus's reader and path.
Corpora = Sequence[tuple[DatasetReader, str]]


def check_can_be_read_again(corpora: Corpora) -> None:
    for _, path in corpora:
        if not Source.parse(path).can_be_read_again:
            raise InputError("writing predictions needs a file to read, and not a pipe", path)


class Predictions:
    """Collects a model's parses, which come in batches of similar lengths."""

    def __init__(self) -> None:
        #: By the gold sentence's `repr`, since a sentence may hold JSON that cannot be hashed.
        self._parses: dict[str, Sentence] = {}

    def record(self, _model: Any, _args: Any, batch: dict[str, Any], outputs: Any) -> None:
        """This is a forward hook of torch, with keyword arguments."""
        self._parses.update(zip(map(repr, batch["sentences"]), outputs["parsed"], strict=True))

    def _parse_of(self, gold: Sentence) -> Sentence:
        """A sentence that was not scored keeps its place, with no annotation."""
        return self._parses.get(repr(gold), gold.without_answers().with_only())

    def _documents(self, reader: DatasetReader, path: str) -> Iterator[Document]:
        if not isinstance(reader, CorpusReader):  # A plugin's reader gives only sentences.
            for instance in reader.read(path):
                yield Document.of(self._parse_of(sentence_of(instance)))
            return
        for document in reader._entries(Source.parse(path), Report()):
            gold = map(reader._for_training, document.sentences)
            yield replace(document, sentences=tuple(map(self._parse_of, gold)))

    def write(self, corpora: Corpora, output: Path) -> None:
        """Reads each corpus again, and writes its entries with the parses in place of the gold."""
        write = jsonl.write_array if Source(output).suffix == ".json" else jsonl.write
        with atomic_write(output) as stream:
            write((each for corpus in corpora for each in self._documents(*corpus)), stream)

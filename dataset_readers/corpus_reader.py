"""What the Registrable readers share: streaming, sharding, the limit of length and the summary."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from allennlp.data import DatasetReader, Instance
from overrides import overrides

from semparse_models.data.sentence_field import instance_of
from semparse_models.formats import jsonl
from semparse_models.formats.corpora.ontology import read_ontology
from semparse_models.formats.source import Report, Source
from semparse_models.structures import Document, Ontology, Sentence
from semparse_models.structures.documents import with_positions
from semparse_models.structures.records import MAX_SENTENCE_LENGTH

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class OntologyFile:
    path: Path

    def __call__(self) -> Ontology:
        return read_ontology(self.path)


class CorpusReader(DatasetReader):
    """One Instance a sentence. Every reader also takes a `.jsonl` file in place of its format."""

    codec: Callable[[Source, Report], Iterator[Document]]
    #: The only tasks whose annotations the model gets, if it does not get them all.
    _tasks: Sequence[str] = ()
    #: Whether each sentence gets its `position`, so that a loader keeps documents together.
    keeps_documents = False

    def __init__(self, max_instances: int | None = None) -> None:
        super().__init__(
            max_instances, manual_distributed_sharding=True, manual_multiprocess_sharding=True
        )

    def documents(self, source: Source, report: Report) -> Iterator[Document]:
        read = jsonl.read if source.has_json_name else self.codec
        return read(source, report)

    def _for_training(self, sentence: Sentence) -> Sentence:
        """The sentence as the model gets it."""
        return sentence.with_only(*self._tasks) if self._tasks else sentence

    def _ontology(self, source: Source) -> OntologyFile | None:
        return None

    def _entries(self, source: Source, report: Report) -> Iterator[Document]:
        documents = self.documents(source, report)
        return with_positions(documents) if self.keeps_documents else documents

    def _sentences(self, source: Source) -> Iterator[Sentence]:
        report, kept, targets = Report(), 0, 0
        for number, document in enumerate(self._entries(source, report), start=1):
            for sentence in map(self._for_training, document.sentences):
                place = f"entry {number}" if document.id is None else str(document.id)
                if len(sentence) > MAX_SENTENCE_LENGTH:
                    report.note(f"sentences left out, as over {MAX_SENTENCE_LENGTH} tokens", place)
                elif not sentence.words:
                    report.note("sentences left out, as they have no token", place)
                else:
                    kept, targets = kept + 1, targets + len(sentence.frames or ())
                    yield sentence
        worker, process = self.get_worker_info(), self.get_distributed_info()
        if not (worker and worker.id) and not (process and process.global_rank):
            report.log(source, kept, targets)

    @overrides
    def _read(self, file_path: str | os.PathLike[str]) -> Iterable[Instance]:
        source = Source.parse(file_path)
        ontology = self._ontology(source)
        if self.max_instances is not None:
            logger.info("%s: max_instances stops at %s sentences", source, self.max_instances)
        for sentence in self.shard_iterable(self._sentences(source)):
            yield instance_of(sentence, ontology)

    @overrides(check_signature=False)
    def text_to_instance(self, sentence: Sentence) -> Instance:
        return instance_of(sentence)

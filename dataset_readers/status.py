"""The reader of events that are marked with their status."""

from collections.abc import Iterator

from allennlp.data import DatasetReader
from overrides import overrides

from dataset_readers.corpus_reader import CorpusReader
from semparse_models.formats import jsonl
from semparse_models.formats.corpora import marked_events
from semparse_models.formats.source import Report, Source
from semparse_models.structures import Document, Sentence
from semparse_models.structures.statuses import STATUS
from semparse_models.text.words import ENGLISH


@DatasetReader.register("status")
class StatusReader(CorpusReader):
    """A file or a folder of sentences such as `Kim did not [sell|N|not] the boat.`"""

    def __init__(
        self, max_instances: int | None = None, task: str = STATUS, language: str = ENGLISH
    ) -> None:
        super().__init__(max_instances)
        self._task, self._language = task, language

    @overrides
    def documents(self, source: Source, report: Report) -> Iterator[Document]:
        if source.has_json_name:
            return jsonl.read(source, report)
        return marked_events.read(source, report, self._task, self._language)

    @overrides
    def _for_training(self, sentence: Sentence) -> Sentence:
        return sentence.with_only(self._task)

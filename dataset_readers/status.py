"""The reader of events that are marked with their status."""

from functools import partial

from allennlp.data import DatasetReader

from dataset_readers.corpus_reader import CorpusReader
from semparse_models.formats.corpora import marked_events
from semparse_models.structures.statuses import STATUS
from semparse_models.text.words import ENGLISH


@DatasetReader.register("status")
class StatusReader(CorpusReader):
    """A file or a folder of sentences such as `Kim did not [sell|N|not] the boat.`"""

    def __init__(
        self, max_instances: int | None = None, task: str = STATUS, language: str = ENGLISH
    ) -> None:
        super().__init__(max_instances)
        self.codec = partial(marked_events.read, task=task, language=language)
        self._tasks = [task]

"""The readers of formats that have a token on each line: CoNLL-U, and columns of BIO tags."""

from functools import partial

from allennlp.common.checks import ConfigurationError
from allennlp.data import DatasetReader
from overrides import overrides

from dataset_readers.readers import RenamingReader
from semparse_models.formats.coreference import corefud
from semparse_models.formats.corpora import columns, conllu
from semparse_models.formats.json_annotations import spans_from_json
from semparse_models.structures import Sentence
from semparse_models.structures.dependencies import SYNTAX
from semparse_models.structures.mentions import COREFERENCE
from semparse_models.structures.spans import ENTITIES


@DatasetReader.register("conllu")
class ConlluReader(RenamingReader):
    """A treebank of Universal Dependencies: its basic trees and its UPOS tags.

    For the `task` named `coreference`, it gives CorefUD's documents and mentions instead.
    """

    codec = staticmethod(conllu.read)
    usual_task = SYNTAX

    def __init__(self, max_instances: int | None = None, task: str | None = None) -> None:
        super().__init__(max_instances, task)
        if task == COREFERENCE:
            self.codec, self.usual_task, self.keeps_documents = corefud.read, COREFERENCE, True


@DatasetReader.register("columns")
class ColumnsReader(RenamingReader):
    """Spans, from a token on each line with its BIO or BIOES tag.

    - `labels` renames labels, and drops the spans of a label that it maps to `null`.
    - `word_column` and `tag_columns` count from 1. By default they are found from the file.
    """

    usual_task = ENTITIES

    def __init__(
        self,
        max_instances: int | None = None,
        task: str | None = None,
        labels: dict[str, str | None] | None = None,
        word_column: int | None = None,
        tag_columns: list[int] | None = None,
    ) -> None:
        super().__init__(max_instances, task)
        if any(column is not None and column < 1 for column in [word_column, *(tag_columns or ())]):
            raise ConfigurationError("word_column and tag_columns count from 1")
        self.codec = partial(columns.read, choice=columns.ColumnChoice(word_column, tag_columns))
        self._labels = labels

    @overrides
    def _for_training(self, sentence: Sentence) -> Sentence:
        sentence = super()._for_training(sentence)
        if not self._labels or (annotation := sentence.annotation(self._task)) is None:
            return sentence
        spans = spans_from_json(annotation, sentence)
        return sentence.with_annotation(self._task, spans.relabelled(self._labels))

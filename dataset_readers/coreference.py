"""The readers of coreference in LitBank, GAP and marked stories. `conllu` reads CorefUD."""

from functools import partial

from allennlp.data import DatasetReader

from dataset_readers.corpus_reader import CorpusReader
from semparse_models.formats.coreference import gap, litbank, stories
from semparse_models.structures.mentions import COREFERENCE
from semparse_models.text.words import ENGLISH


class CoreferenceReader(CorpusReader):
    keeps_documents = True
    _tasks = (COREFERENCE,)


@DatasetReader.register("litbank")
class LitBankReader(CoreferenceReader):
    """LitBank's folder, with `#train` or `#dev`."""

    codec = staticmethod(litbank.read)


@DatasetReader.register("gap")
class GapReader(CoreferenceReader):
    """One of GAP's `.tsv` files."""

    codec = staticmethod(gap.read)


@DatasetReader.register("stories")
class StoriesReader(CoreferenceReader):
    """A file or a folder of sentences such as `[Kim|P1 name] sold [[her|P1] *boat*|T1].`"""

    def __init__(self, max_instances: int | None = None, language: str = ENGLISH) -> None:
        super().__init__(max_instances)
        self.codec = partial(stories.read, language=language)

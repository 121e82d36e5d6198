"""The Registrable readers."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

from allennlp.common.checks import ConfigurationError
from allennlp.data import DatasetReader
from overrides import overrides

from dataset_readers.corpus_reader import CorpusReader, OntologyFile
from dataset_readers.exemplars import cropped, sample_per_sense
from semparse_models.data.splitting import split
from semparse_models.errors import located
from semparse_models.formats import jsonl
from semparse_models.formats.corpora import (
    brackets,
    factuality,
    framenet,
    marked,
    propbank,
    sdp,
    tokens,
)
from semparse_models.formats.rolesets import read_rolesets
from semparse_models.formats.schema import TASKS_WITH_KEYS
from semparse_models.formats.source import Report, Source
from semparse_models.structures import Document, Sentence
from semparse_models.structures.records import DM, FRAMES, PROPBANK, TREES
from semparse_models.text.words import ENGLISH


@DatasetReader.register("framenet")
class FrameNetReader(CorpusReader):
    """A release folder with `#train`, `#dev`, `#test` or `#exemplars`, or one XML file.

    # Parameters

    per_unit : The most exemplars to train on, for each lexical unit of each frame.
    margin : Crops a training sentence to its annotation and up to this many words on each side.
    ontology : The release that a corpus in JSON Lines was cut from, or a file with its frames.
    """

    codec = staticmethod(framenet.read)
    training_limits = ("max_instances", "_per_unit", "_margin")

    def __init__(
        self,
        max_instances: int | None = None,
        per_unit: int | None = None,
        margin: int | None = None,
        ontology: str | None = None,
    ) -> None:
        super().__init__(max_instances)
        if any(value is not None and value < 1 for value in (per_unit, margin)):
            raise ConfigurationError("per_unit and margin must be 1 or more")
        self._per_unit, self._margin = per_unit, margin
        self._ontology_file = OntologyFile(Path(ontology).expanduser()) if ontology else None

    @overrides
    def documents(self, source: Source, report: Report) -> Iterator[Document]:
        documents = super().documents(source, report)
        return sample_per_sense(documents, self._per_unit) if self._per_unit else documents

    @overrides
    def _for_training(self, sentence: Sentence) -> Sentence:
        sentence = cropped(sentence, self._margin) if self._margin else sentence
        return sentence.with_only(FRAMES)

    @overrides
    def _ontology(self, source: Source) -> OntologyFile | None:
        if source.path.is_dir():
            return OntologyFile(source.path)
        release = source.path.absolute().parent.parent  # A document lies in its fulltext/ or lu/.
        is_in_release = source.suffix == ".xml" and (release / "frame").is_dir()
        return self._ontology_file or (OntologyFile(release) if is_in_release else None)


class RenamingReader(CorpusReader):
    """Its format's annotation may be for any `task` of its type, and not only the usual one."""

    usual_task: str

    def __init__(self, max_instances: int | None = None, task: str | None = None) -> None:
        super().__init__(max_instances)
        self._task = task or self.usual_task
        self._tasks = [self._task]
        if self._task != self.usual_task and self._task in TASKS_WITH_KEYS:
            raise ConfigurationError(f"this reader's annotation cannot be for the task {task}")

    @overrides
    def documents(self, source: Source, report: Report) -> Iterator[Document]:
        documents = super().documents(source, report)
        if self._task == self.usual_task or source.has_json_name:
            return documents  # JSON Lines name each annotation's task themselves.
        return (
            replace(document, sentences=tuple(map(self._renamed, document.sentences)))
            for document in documents
        )

    def _renamed(self, sentence: Sentence) -> Sentence:
        return sentence.with_annotation(self._task, sentence.annotation(self.usual_task))


@DatasetReader.register("sdp")
class SdpReader(RenamingReader):
    """An SDP 2014 or 2015 file. The official DM file takes `#train` or `#dev`."""

    codec = staticmethod(sdp.read)
    usual_task = DM


@DatasetReader.register("treebank")
class TreebankReader(RenamingReader):
    """A file or folder of Penn trees. A Penn Treebank folder takes sections, as in `#02-21`."""

    codec = staticmethod(brackets.read)
    usual_task = TREES


@DatasetReader.register("propbank")
class PropBankReader(CorpusReader):
    """A file or folder of `.gold_conll` columns, of the PropBank release or of CoNLL-2012.

    It gives their trees too, unless `trees` is false. With `frame_files`, it says how many
    predicates have a roleset that those lack, and where the first is.
    """

    def __init__(
        self, max_instances: int | None = None, trees: bool = True, frame_files: str | None = None
    ) -> None:
        super().__init__(max_instances)
        self._tasks = [PROPBANK, TREES] if trees else [PROPBANK]
        self._frame_files = frame_files

    @overrides
    def documents(self, source: Source, report: Report) -> Iterator[Document]:
        if source.has_json_name:
            return jsonl.read(source, report)
        known = read_rolesets(Path(self._frame_files).expanduser()) if self._frame_files else None
        return propbank.read(source, report, known)


@DatasetReader.register("marked_propbank")
class MarkedPropBankReader(RenamingReader):
    """Lines such as `[ARG0: Kim] agreed to [*sell.01: sell] [ARG1: the boat]. [partial]`"""

    codec = staticmethod(marked.read_propositions)
    usual_task = PROPBANK


@DatasetReader.register("factuality")
class FactualityReader(CorpusReader):
    """JSON Lines of tokens and rated events. It takes no other kind of JSON Lines."""

    @overrides
    def documents(self, source: Source, report: Report) -> Iterator[Document]:
        return factuality.read(source, report)


@DatasetReader.register("tokens")
class TokensReader(CorpusReader):
    """Plain sentences: one a line, with white space between tokens."""

    codec = staticmethod(tokens.read)


@DatasetReader.register("jsonl")
class JsonLinesReader(CorpusReader):
    """Any mix of annotations. Without an `ontology`, the annotations define the frames.

    A file that is named `.marked` or `.txt` has frames in brackets, in place of JSON.
    A folder stands for its `.jsonl` files.
    `#dev` is the share `dev_share` of a file's texts, drawn by `seed`, and `#train` is the rest.
    `language` is for entries that have no tokens.
    `documents` keeps each entry's sentences together, for a task that sees whole documents.
    """

    def __init__(
        self,
        ontology: str | None = None,
        max_instances: int | None = None,
        language: str = ENGLISH,
        dev_share: float = 0.15,
        seed: int = 0,
        documents: bool = False,
    ) -> None:
        super().__init__(max_instances)
        self.keeps_documents = documents
        if not 0 < dev_share < 1:
            raise ConfigurationError(f"dev_share is between 0 and 1, not {dev_share}")
        self._ontology_file = OntologyFile(Path(ontology).expanduser()) if ontology else None
        self._language, self._dev_share, self._seed = language, dev_share, seed

    @overrides
    def documents(self, source: Source, report: Report) -> Iterator[Document]:
        source.allow_selectors(["train", "dev"])
        read = marked.read if source.suffix in (".marked", ".txt") else jsonl.read
        files = source.files_with_suffix(".jsonl")
        documents = chain.from_iterable(
            read(Source(path), report, self._language) for path in files
        )
        if source.selector is None:
            return documents
        with located(source.path):
            train, dev = split(list(documents), self._dev_share, self._seed, self.keeps_documents)
        return iter(dev if source.selector == "dev" else train)

    @overrides
    def _ontology(self, source: Source) -> OntologyFile | None:
        return self._ontology_file

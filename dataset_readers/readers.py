"""The Registrable readers."""

from dataclasses import replace
from pathlib import Path

from allennlp.data import DatasetReader
from overrides import overrides

from dataset_readers.corpus_reader import CorpusReader, OntologyFile
from dataset_readers.formats import brackets, framenet, jsonl, sdp, tokens
from dataset_readers.formats.source import Source
from semparse_models.structures import Sentence


@DatasetReader.register("framenet")
class FrameNetReader(CorpusReader):
    """A release folder with `#train`, `#dev`, `#test` or `#exemplars`, or one XML file."""

    codec = staticmethod(framenet.read)

    @overrides
    def _own_annotation(self, sentence: Sentence) -> Sentence:
        return (
            replace(sentence, graph=None, tree=None)
            if sentence.graph or sentence.tree
            else sentence
        )

    @overrides
    def _ontology(self, source: Source) -> OntologyFile | None:
        return OntologyFile(source.path) if source.path.is_dir() else None


@DatasetReader.register("sdp")
class SdpReader(CorpusReader):
    """An SDP 2014 or 2015 file. The official DM file takes `#train` or `#dev`."""

    codec = staticmethod(sdp.read)

    @overrides
    def _own_annotation(self, sentence: Sentence) -> Sentence:
        return replace(sentence, frames=None, tree=None)


@DatasetReader.register("treebank")
class TreebankReader(CorpusReader):
    """A file or folder of Penn trees. A Penn Treebank folder takes sections, as in `#02-21`."""

    codec = staticmethod(brackets.read)

    @overrides
    def _own_annotation(self, sentence: Sentence) -> Sentence:
        return replace(sentence, frames=None, graph=None)


@DatasetReader.register("tokens")
class TokensReader(CorpusReader):
    """Plain sentences: one a line, with white space between tokens."""

    codec = staticmethod(tokens.read)


@DatasetReader.register("jsonl")
class JsonLinesReader(CorpusReader):
    """Any mix of annotations. Without an `ontology`, the annotations define the frames."""

    codec = staticmethod(jsonl.read)

    def __init__(self, ontology: str | None = None, max_instances: int | None = None) -> None:
        super().__init__(max_instances)
        self._ontology_file = OntologyFile(Path(ontology).expanduser()) if ontology else None

    @overrides
    def _ontology(self, source: Source) -> OntologyFile | None:
        return self._ontology_file

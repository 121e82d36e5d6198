"""Reads a gold file and a system's, pairs their sentences by position, and picks their scorer."""

from dataclasses import replace
from operator import attrgetter

from lxml import etree

from semparse_models.errors import InputError
from semparse_models.files import open_bytes
from semparse_models.formats.annotation_xml import parse_xml
from semparse_models.formats.brackets import read_trees, sentence_under
from semparse_models.formats.codecs import read_documents
from semparse_models.formats.ontology import read_ontology
from semparse_models.formats.source import Source
from semparse_models.metrics.brackets import BracketMetric
from semparse_models.metrics.frames import FrameMetric
from semparse_models.metrics.graphs import GraphMetric
from semparse_models.structures import Ontology, Sentence
from semparse_models.text.words import composed

_ANALYSES = {"frames": "frames", "sdp": "graph", "brackets": "tree"}


def ontology_for(gold: Source, given: str | None) -> Ontology:
    if given is None and not gold.path.is_dir():
        raise InputError("give --ontology: the score depends on which roles are core")
    return read_ontology((Source.parse(given) if given else gold).path)


def scorer_for(
    kind: str, ontology: Ontology | None, gold_tags: bool
) -> FrameMetric | GraphMetric | BracketMetric:
    if kind == "frames":
        return FrameMetric(ontology or Ontology())
    return GraphMetric() if kind == "sdp" else BracketMetric(gold_tags)


def _first_character(source: Source) -> bytes:
    with open_bytes(source.path) as stream:
        return stream.read(1024).lstrip(b"\xef\xbb\xbf \t\r\n")[:1]


def kinds_in(source: Source) -> list[str]:
    """Which of `frames`, `sdp` and `brackets` a file or a folder has."""
    if source.path.is_dir():
        return ["frames" if (source.path / "frame").is_dir() else "brackets"]
    if (first := _first_character(source)) != b"{":
        return [{b"<": "frames", b"(": "brackets"}.get(first, "sdp")]
    sentences = [s for document in read_documents(source, "jsonl") for s in document.sentences]
    return [kind for kind, name in _ANALYSES.items() if any(map(attrgetter(name), sentences))]


def _format(kind: str, source: Source) -> str:
    """`jsonl`, or the format of this kind of annotation. A pipe cannot be looked into."""
    if source.suffix == ".jsonl" or str(source.path) == "-":
        return "jsonl"
    if source.path.is_file():
        if _first_character(source) == b"{":
            return "jsonl"
        if kind == "frames" and etree.QName(parse_xml(source.path)).localname == "corpus":
            return "semeval"
    return "framenet" if kind == "frames" else kind


def _sentences(kind: str, source: Source, wanted: int | None = None) -> list[Sentence]:
    format_name = _format(kind, source)
    if format_name != "brackets":
        return [s for document in read_documents(source, format_name) for s in document.sentences]
    trees = list(read_trees(source))
    # A blank line is a failed parse, as in evalb, only where that is what makes the counts agree.
    parsed = [tree for tree in trees if tree is not None]
    if wanted is None or not len(parsed) < wanted <= len(trees) or any(trees[wanted:]):
        return [sentence_under(tree) for tree in parsed]
    return [sentence_under(tree) if tree else Sentence.from_words(()) for tree in trees[:wanted]]


def _on_gold_text(gold: Sentence, system: Sentence) -> Sentence | None:
    """Frames are compared by characters, so both sentences must count in the same text."""
    if list(map(composed, system.words)) == list(map(composed, gold.words)):
        return replace(system, text=gold.text, words=gold.words, starts=gold.starts)
    if system.text.strip() != gold.text.strip():
        return None
    indents = [len(text) - len(text.lstrip()) for text in (gold.text, system.text)]
    starts = tuple(start + indents[0] - indents[1] for start in system.starts)
    return replace(system, text=gold.text, starts=starts)


def _comparable(kind: str, gold: Sentence, system: Sentence) -> Sentence | None:
    if kind == "frames":
        return _on_gold_text(gold, system)
    # The bracket scorer counts the sentences whose words differ, and goes on.
    return system if kind == "brackets" or len(system) == len(gold) else None


def pair_sentences(kind: str, gold: Source, system: Source) -> list[tuple[Sentence, Sentence]]:
    """Leaves out the gold sentences that lack this kind of annotation."""
    name = _ANALYSES[kind]
    analysis = attrgetter(name)
    expected = _sentences(kind, gold)
    found = _sentences(kind, system, len(expected))
    for source, sentences in ((gold, expected), (system, found)):
        if all(analysis(sentence) is None for sentence in sentences):
            raise InputError(f"no sentence here has a {name.removesuffix('s')}", str(source))
    if len(expected) != len(found):
        raise InputError(
            f"this has {len(found):,} sentences, and {gold} has {len(expected):,}; "
            "both must hold the same sentences in the same order",
            str(system),
        )
    pairs = []
    for number, (left, right) in enumerate(zip(expected, found, strict=True), start=1):
        if analysis(left) is None:
            continue
        if (comparable := _comparable(kind, left, right)) is None:
            raise InputError(
                f"sentence {number} is {right.text[:60]!r} ({len(right)} tokens), and in {gold} "
                f"it is {left.text[:60]!r} ({len(left)} tokens)",
                str(system),
            )
        pairs.append((left, comparable))
    return pairs

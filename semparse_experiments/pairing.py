"""Reads a gold file and a system's, pairs their sentences by position, and picks their scorer."""

from dataclasses import replace

from lxml import etree

from semparse_models.errors import InputError
from semparse_models.files import lines_with_ends
from semparse_models.formats.codecs import read_documents
from semparse_models.formats.corpora.annotation_xml import parse_xml
from semparse_models.formats.corpora.brackets import read_trees, sentence_under
from semparse_models.formats.corpora.factuality import has_factuality_name
from semparse_models.formats.corpora.ontology import read_ontology
from semparse_models.formats.corpora.propbank import has_propbank_name
from semparse_models.formats.source import Source
from semparse_models.metrics.brackets import BracketMetric
from semparse_models.metrics.frames import FrameMetric
from semparse_models.metrics.graphs import GraphMetric
from semparse_models.metrics.propbank import PropBankMetric
from semparse_models.structures import Ontology, Sentence
from semparse_models.text.words import composed

#: Each kind of annotation that `score` takes, with the field of `Sentence` that holds it.
_FIELDS = {"frames": "frames", "sdp": "graph", "brackets": "tree", "propbank": "propositions"}
#: The kinds that `analyze` has a report for.
_REPORTED_KINDS = ("frames", "sdp", "brackets")


def ontology_for(gold: Source, ontology_path: str | None) -> Ontology:
    """The ontology that the user named, or else FrameNet's if `gold` is a release."""
    if ontology_path is None and not gold.path.is_dir():
        raise InputError("give --ontology: the score depends on which roles are core")
    return read_ontology((Source.parse(ontology_path) if ontology_path else gold).path)


def scorer_for(
    kind: str, ontology: Ontology | None, gold_tags: bool
) -> FrameMetric | GraphMetric | BracketMetric | PropBankMetric:
    """A new metric that agrees with the official scorer of this kind of annotation."""
    if kind == "frames":
        return FrameMetric(ontology or Ontology())
    if kind == "propbank":
        return PropBankMetric()
    return GraphMetric() if kind == "sdp" else BracketMetric(gold_tags)


def _first_character(source: Source) -> str:
    """The first that is neither white space nor a byte-order mark."""
    lines = map(str.lstrip, lines_with_ends(source.path))
    return next(filter(None, lines), "")[:1]


def _all_sentences(source: Source, format_name: str) -> list[Sentence]:
    documents = read_documents(source, format_name)
    return [sentence for document in documents for sentence in document.sentences]


def kinds_in(source: Source) -> list[str]:
    """Which of `frames`, `sdp` and `brackets` a file or a folder has."""
    if source.path.is_dir():
        return ["frames" if (source.path / "frame").is_dir() else "brackets"]
    if has_propbank_name(source.path):
        return ["brackets"]
    if (first_character := _first_character(source)) != "{":
        return [{"<": "frames", "(": "brackets"}.get(first_character, "sdp")]
    sentences = _all_sentences(source, "jsonl")
    return [
        kind
        for kind in _REPORTED_KINDS
        if any(getattr(sentence, _FIELDS[kind]) for sentence in sentences)
    ]


def _format_name(kind: str, source: Source) -> str:
    """The format that a file's name or first character shows, or else the usual one of this kind.

    A pipe can be read only once, so its content is not looked at.
    """
    if has_factuality_name(source.path):
        return "factuality"
    if source.has_json_name or str(source.path) == "-":
        return "jsonl"
    if source.path.is_file():
        if _first_character(source) == "{":
            return "jsonl"
        if has_propbank_name(source.path):
            return "propbank"
        if kind == "frames" and etree.QName(parse_xml(source.path)).localname == "corpus":
            return "semeval"
    return "framenet" if kind == "frames" else kind


def _sentences_under_trees(source: Source, gold_count: int | None) -> list[Sentence]:
    """A blank line is a failed parse, as in evalb, only if that gives `gold_count` sentences."""
    trees_and_blanks = list(read_trees(source))
    trees = [tree for tree in trees_and_blanks if tree is not None]
    blanks_are_failures = (
        gold_count is not None
        and len(trees) < gold_count <= len(trees_and_blanks)
        and not any(trees_and_blanks[gold_count:])
    )
    if not blanks_are_failures:
        return [sentence_under(tree) for tree in trees]
    return [
        sentence_under(tree) if tree else Sentence.from_words(())
        for tree in trees_and_blanks[:gold_count]
    ]


def _read_sentences(kind: str, source: Source, gold_count: int | None = None) -> list[Sentence]:
    """`gold_count` is given for a system's file, and is how many sentences it should have."""
    format_name = _format_name(kind, source)
    if format_name == "brackets":
        return _sentences_under_trees(source, gold_count)
    return _all_sentences(source, format_name)


def _on_gold_text(gold: Sentence, system: Sentence) -> Sentence | None:
    """The system's sentence with its offsets into the gold text, or `None` if the texts differ.

    Frames are compared by their characters, so both sentences must count in the same text.
    """
    if list(map(composed, system.words)) == list(map(composed, gold.words)):
        return replace(system, text=gold.text, words=gold.words, starts=gold.starts)
    if system.text.strip() != gold.text.strip():
        return None
    gold_indent = len(gold.text) - len(gold.text.lstrip())
    system_indent = len(system.text) - len(system.text.lstrip())
    starts = tuple(start + gold_indent - system_indent for start in system.starts)
    return replace(system, text=gold.text, starts=starts)


def _aligned(kind: str, gold: Sentence, system: Sentence) -> Sentence | None:
    """The system's sentence as the metric takes it, or `None` if it cannot be the gold one."""
    if kind == "frames":
        return _on_gold_text(gold, system)
    # The bracket scorer counts the sentences whose words differ, and goes on.
    return system if kind == "brackets" or len(system) == len(gold) else None


def pair_sentences(kind: str, gold: Source, system: Source) -> list[tuple[Sentence, Sentence]]:
    """Each gold sentence that has this kind of annotation, with the system's at its position."""
    field = _FIELDS[kind]
    gold_sentences = _read_sentences(kind, gold)
    system_sentences = _read_sentences(kind, system, len(gold_sentences))
    for source, sentences in ((gold, gold_sentences), (system, system_sentences)):
        if all(getattr(sentence, field) is None for sentence in sentences):
            raise InputError(f"no sentence here has a {field.removesuffix('s')}", str(source))
    if len(gold_sentences) != len(system_sentences):
        raise InputError(
            f"this has {len(system_sentences):,} sentences, and {gold} has "
            f"{len(gold_sentences):,}; both must hold the same sentences in the same order",
            str(system),
        )
    pairs = []
    by_position = zip(gold_sentences, system_sentences, strict=True)
    for number, (gold_sentence, system_sentence) in enumerate(by_position, start=1):
        if getattr(gold_sentence, field) is None:
            continue
        if (aligned := _aligned(kind, gold_sentence, system_sentence)) is None:
            raise InputError(
                f"sentence {number} is {system_sentence.text[:60]!r} ({len(system_sentence)} "
                f"tokens), and in {gold} it is {gold_sentence.text[:60]!r} "
                f"({len(gold_sentence)} tokens)",
                str(system),
            )
        pairs.append((gold_sentence, aligned))
    return pairs

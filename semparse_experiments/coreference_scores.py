"""Scores a file of coreference. Its sentences and tokens may be cut otherwise than the gold's."""

from collections.abc import Sequence

from more_itertools import ilen, longest_common_prefix

from semparse_experiments.scored_files import first_character
from semparse_models.errors import InputError
from semparse_models.formats.codecs import read_documents
from semparse_models.formats.source import Source
from semparse_models.metrics.coreference import CoreferenceMetric
from semparse_models.metrics.names import squeezed
from semparse_models.structures import Sentence
from semparse_models.structures.documents import sentences_of, with_all_parts
from semparse_models.structures.mentions import mentions_of

SUMMARY = "CoNLL-2012: MUC, B-cubed, CEAF-e and their mean; also speakers"


def _format_name(source: Source) -> str:
    if source.path.is_dir():
        return "litbank" if (source.path / "coref").is_dir() else "stories"
    is_json = source.has_json_name or not source.path.is_file() or first_character(source) == "{"
    return "jsonl" if is_json else {".tsv": "gap", ".txt": "stories"}.get(source.suffix, "corefud")


def _texts(source: Source) -> list[list[Sentence]]:
    parts = with_all_parts(read_documents(source, _format_name(source)))
    texts = [sentences for sentences in map(sentences_of, parts) if sentences]
    if not any(mentions_of(sentence) for text in texts for sentence in text):
        raise InputError("no sentence here has `mentions`", str(source))
    return texts


def _characters(text: Sequence[Sentence]) -> str:
    return "".join(squeezed(word) for sentence in text for word in sentence.words)


def score_coreference(gold: Source, system: Source) -> dict[str, float]:
    metric, expected, found = CoreferenceMetric(), _texts(gold), _texts(system)
    if len(expected) != len(found):
        problem = f"this has {len(found):,} documents, and {gold} has {len(expected):,}"
        raise InputError(f"{problem}; both must hold the same ones in order", str(system))
    for number, pair in enumerate(zip(expected, found, strict=True), start=1):
        wanted, given = map(_characters, pair)
        if wanted != given:
            agreed = ilen(longest_common_prefix([wanted, given]))
            problem = f"document {number} has {given[agreed:][:40]!r} where {gold} has"
            raise InputError(f"{problem} {wanted[agreed:][:40]!r}, spaces aside", str(system))
        metric.add(*pair)
    return metric.results()

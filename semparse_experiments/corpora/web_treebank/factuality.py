"""Joins the ratings of Universal Decompositional Semantics (UDS) to the words that they rate.

UDS names a word by its number in an older release of the treebank. If a sentence's tokens have been
cut differently since, a number is likely to point at a word that cannot head a clause, and then the
sentence is left out.
"""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from statistics import mean
from typing import Any
from zipfile import ZipFile

from semparse_experiments.corpora.web_treebank.sentences import WebSentence, Word

RATINGS = "decomp/data/2.0/raw/sentence/annotations/factuality.zip"
SENTENCE_IDS = "decomp/data/ud_ids.json"

_PREDICATE_TAGS = {"ADJ", "ADV", "AUX", "NOUN", "VERB"}
_PREDICATE_RELATIONS = {
    *("root", "conj", "parataxis"),
    *("ccomp", "csubj", "xcomp"),
    *("acl", "advcl", "amod", "appos"),
}
#: An annotator's confidence is from 0 to 4, and a rating is from -3 to 3 (Rudinger et al. 2018).
_SCALE = 3 / 4


def _may_head_a_clause(word: Word) -> bool:
    return word.upos in _PREDICATE_TAGS and word.relation in _PREDICATE_RELATIONS


def _rating(answers: Mapping[str, Mapping[str, int]]) -> float:
    """The mean of the annotators' confidences, negated for those who say that it did not happen."""
    signed = (
        answers["confidence"][annotator] * (1 if happened else -1)
        for annotator, happened in answers["value"].items()
    )
    return float(round(mean(signed) * _SCALE, 3))


def rated_sentences(
    decomp: Path, sentences: Mapping[str, WebSentence]
) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each sentence's split, and its object in the `factuality` format. `sentences` is by id."""
    ids = json.loads((decomp / SENTENCE_IDS).read_bytes())
    with ZipFile(decomp / RATINGS) as archive:
        graphs = json.loads(archive.read("factuality.json"))["data"]
    for graph, nodes in graphs.items():  # Named as `ewt-dev-7` and `ewt-dev-7-semantics-pred-2`.
        sentence = sentences.get(ids[graph]["sentence_id"])
        words = sentence.words if sentence else []
        ratings = {
            int(node.split("-")[-1]) - 1: _rating(labels["factuality"]["factual"])
            for node, labels in nodes.items()
        }
        if all(token < len(words) and _may_head_a_clause(words[token]) for token in ratings):
            events = [{"token": token, "factuality": ratings[token]} for token in sorted(ratings)]
            yield graph.split("-")[1], {"tokens": [word.form for word in words], "events": events}

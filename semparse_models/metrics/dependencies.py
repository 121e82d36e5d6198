"""The scores of Universal Dependencies' `eval.py`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from semparse_models.metrics.tally import Tally
from semparse_models.metrics.word_alignment import aligned_words
from semparse_models.structures import Sentence
from semparse_models.structures.dependencies import SYNTAX

#: Stands for a system's word that is no word of the gold sentence.
_UNALIGNED = -1


class Attachment(NamedTuple):
    token: int
    head: int | None
    relation: str
    upos: str | None


@dataclass(frozen=True)
class _AlignedWords:
    """A system's words within one gold sentence, numbered as the gold words that they are."""

    attachments: list[Attachment]


def attachments(sentence: Sentence) -> list[Attachment]:
    """A relation's subtype, as in `nmod:poss`, is not scored."""
    if (tree := sentence.annotation(SYNTAX)) is None:
        return []
    if isinstance(tree, _AlignedWords):
        return tree.attachments
    relations = (relation.partition(":")[0] for relation in tree.relations)
    return list(map(Attachment, range(len(sentence)), tree.heads, relations, tree.upos))


def on_gold_words(gold: Sequence[Sentence], system: Sequence[Sentence]) -> list[Sentence]:
    """A system's analysis of each gold sentence, though it may have cut the text differently."""
    if [sentence.words for sentence in gold] == [sentence.words for sentence in system]:
        return list(system)
    found: list[list[Attachment]] = [[] for _ in gold]
    for sentence, places in zip(system, aligned_words(gold, system), strict=True):
        for token, head, relation, upos in attachments(sentence):
            number, gold_token = places[token]
            if head is not None:
                head_number, gold_head = places[head]
                head = gold_head if head_number == number and gold_head is not None else _UNALIGNED
            token = _UNALIGNED if gold_token is None else gold_token
            found[number].append(Attachment(token, head, relation, upos))
    return [
        sentence.with_annotation(SYNTAX, _AlignedWords(own))
        for sentence, own in zip(gold, found, strict=True)
    ]


class DependencyMetric:
    """Labelled and unlabelled attachment scores over all words, punctuation included.

    Each is an F1, which is the share of right words if the system has the gold words.
    """

    def __init__(self) -> None:
        self.headline, self._unlabelled, self._upos = Tally(), Tally(), Tally()
        self._sentences = 0

    def add(self, gold: Sentence, system: Sentence) -> None:
        sides = attachments(gold), attachments(system)
        self._sentences += 1
        self.headline.add(*([word[:3] for word in side] for side in sides))
        self._unlabelled.add(*([word[:2] for word in side] for side in sides))
        self._upos.add(*([(word.token, word.upos) for word in side] for side in sides))

    def results(self) -> dict[str, float]:
        tallies = {"las": self.headline, "uas": self._unlabelled, "upos_accuracy": self._upos}
        shares = {name: tally.results()["f1"] for name, tally in tallies.items()}
        return shares | {"words": self.headline.gold, "sentences": self._sentences}

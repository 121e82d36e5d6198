"""Bracket scoring as by evalb with COLLINS.prm.

Unlike evalb, it also takes `ROOT` for a root label, and does not stop after too many errors.
"""

from collections import Counter
from unicodedata import normalize

from semparse_models.metrics.tally import Tally, ratio
from semparse_models.structures import Bracket, Sentence, Tree

_PUNCTUATION = {",", ":", "``", "''", "."}


def _brackets(tree: Tree) -> list[Bracket]:
    return [
        bracket._replace(label="ADVP") if bracket.label == "PRT" else bracket
        for bracket in tree.brackets
    ]


def _without_punctuation(tree: Tree, tags: tuple[str, ...]) -> Tree:
    return tree.only([tag not in _PUNCTUATION for tag in tags])


class BracketMetric:
    """Scores labelled brackets as a multiset, ignoring punctuation.

    As in evalb, a sentence is left out if the system has no tree for it, or if the two trees have
    different words after the words that each tags as punctuation are removed. With `gold_tags`, the
    gold tags decide what is punctuation in both, and a missing tree counts as one with no brackets.
    """

    def __init__(self, gold_tags: bool = False) -> None:
        self._gold_tags = gold_tags
        self.headline = Tally()
        self._counts: Counter[str] = Counter()

    def add(self, gold: Sentence, system: Sentence) -> None:
        assert gold.tree is not None
        expected = gold.tree.stripped()
        found = system.tree.stripped() if system.tree else Tree((), (), ())
        if not found.leaves:
            self._counts["without_tree"] += 1
            if not self._gold_tags:
                return
            found = Tree((), ("",) * len(expected.leaves), expected.leaves)
        aligned = self._gold_tags and len(found.leaves) == len(expected.leaves)
        found = _without_punctuation(found, expected.tags if aligned else found.tags)
        expected = _without_punctuation(expected, expected.tags)
        words = (normalize("NFC", "\n".join(tree.leaves)) for tree in (found, expected))
        if not aligned and len(set(words)) > 1:
            self._counts["different_words"] += 1
            return
        self._counts.update(
            sentences=1,
            exact=self.headline.add(_brackets(expected), _brackets(found)),
            tags=len(expected.tags),
            right_tags=sum(
                gold_tag == tag for gold_tag, tag in zip(expected.tags, found.tags, strict=True)
            ),
        )

    def results(self) -> dict[str, float]:
        counts = self._counts
        return {
            **self.headline.results(),
            "exact_match": ratio(counts["exact"], counts["sentences"]),
            "tag_accuracy": ratio(counts["right_tags"], counts["tags"]),
            "sentences": counts["sentences"],
            "sentences_with_different_words": counts["different_words"],
            "sentences_without_tree": counts["without_tree"],
        }

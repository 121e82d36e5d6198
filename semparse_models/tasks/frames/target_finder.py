"""Target identification: the lexicon proposes, and a filter on the encoder's vectors chooses.

Each token starts one of its candidates, which is some tokens with a lexical unit, or else none.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
import torch
from allennlp.common import FromParams
from allennlp.common.checks import ConfigurationError
from scipy.special import softmax
from torch import Tensor, nn

from semparse_models.modules.batch import Encoded, Placed
from semparse_models.modules.layers import to_array
from semparse_models.structures import Frame, Sentence
from semparse_models.structures.parts import Indices
from semparse_models.tasks.frames.inventory import FrameInventory
from semparse_models.tasks.frames.target_scorer import TargetScorer
from semparse_models.text.lexicon import suffix_of

_SUFFIXES = {
    suffix: number
    for number, suffix in enumerate(["v", "n", "a", "adv", "prep", "num", "scon", "c", "art"], 1)
}
_PHRASAL = re.compile(r"\w+ (apart|away|back|down|off|out|together|up)\.v")


class _Start(NamedTuple):
    """The candidates that start at one token, each a target and a unit, and their rows."""

    sentence: int
    candidates: list[tuple[tuple[int, ...], str]]
    rows: Sequence[tuple[int, ...]]


class TargetFinder(nn.Module, FromParams):
    """The config's `model.frames.targets`. A token starts a target above the chance `threshold`.

    In parsing, `particle_bonus` is added to the log odds of an English verb with its particle.
    """

    def __init__(
        self,
        inventory: FrameInventory,
        input_dim: int,
        hidden_dim: int = 64,
        threshold: float = 0.4,
        particle_bonus: float = 0.0,
    ) -> None:
        super().__init__()
        if not 0 <= threshold < 1:
            raise ConfigurationError(f"the threshold is a probability under 1, not {threshold}")
        self._inventory, self._threshold = inventory, threshold
        self._particle_bonus = particle_bonus
        self.scorer = TargetScorer(input_dim, hidden_dim, inventory.sizes[1], features=4)

    def _starts(self, sentences: Sequence[Placed]) -> Iterator[_Start]:
        for number, (sentence, offset) in enumerate(sentences):
            matches = self._inventory.lexicon.matches(sentence.words, separated=True)
            # For each token inside a longer candidate: 2 if that one is unbroken, or else 1.
            inside: dict[int, int] = {}
            for target in (own for own in matches if len(own) > 1):
                kind = 1 + (target[-1] - target[0] < len(target))
                inside |= {token: max(kind, inside.get(token, 0)) for token in target}
            for first, targets in groupby(matches, lambda target: target[0]):
                candidates = [(target, unit) for target in targets for unit in matches[target]]
                rows = [
                    (
                        offset + first,
                        offset + target[-1],
                        self._inventory.unit_ids[unit],
                        _SUFFIXES.get(suffix_of(unit), 0),
                        len(target),
                        target[-1] + 1 - first - len(target),
                        inside.get(first, 0),
                    )
                    for target, unit in candidates
                ]
                yield _Start(number, candidates, rows)

    def _scores(self, tokens: Tensor, starts: Sequence[_Start]) -> Tensor:
        """(starts, options). The first option is none, and padding scores minus infinity."""
        counts = np.array([len(start.rows) for start in starts])
        rows: Indices = np.array([row for start in starts for row in start.rows])
        owners, places = np.nonzero(np.arange(counts.max()) < counts[:, None])
        scores = tokens.new_full((len(starts), 1 + counts.max()), -np.inf)
        scores[:, 0], scores[owners, 1 + places] = 0, self.scorer(tokens, rows)
        return scores

    def _right_options(
        self, sentence: Sentence, start: _Start, sought: Collection[str] | None
    ) -> list[int]:
        first = start.candidates[0][0][0]
        gold = [frame for frame in sentence.frames or () if frame.target[0] == first]
        options = list(enumerate(start.candidates, 1))
        evoked = self._inventory.ontology.evoked
        if not gold:
            others = [
                o for o, (_, u) in options if sought and any(f not in sought for f in evoked[u])
            ]
            return [] if sentence.partial else [0, *others]
        fitting = [
            (option, unit == frame.lexical_unit)
            for option, (target, unit) in options
            for frame in gold
            if target == frame.target and frame.name in evoked[unit]
        ]
        return [option for option, is_named in fitting if is_named] or [own for own, _ in fitting]

    def loss(self, batch: Encoded, sought: Collection[str] | None) -> Tensor:
        """A partly annotated sentence teaches only which candidate its targets are.

        If only the frames `sought` were annotated, an unmarked word may still evoke any other.
        """
        starts: list[_Start] = []
        right, partial = [], []
        for start in self._starts(batch.sentences):
            sentence = batch.sentences[start.sentence].sentence
            if options := self._right_options(sentence, start, sought):
                right += [(len(starts), option) for option in options]
                partial.append(sentence.partial)
                starts.append(start)
        if not starts:
            return batch.tokens[:0].sum()
        scores = self._scores(batch.tokens, starts)
        barred = np.ones((2, *scores.shape), bool)
        barred[0], barred[0, :, 0], barred[1, *np.array(right).T] = False, partial, False
        masked = scores.masked_fill(torch.as_tensor(barred, device=scores.device), -np.inf)
        everything, wanted = masked.logsumexp(dim=2).sum(dim=1)
        return everything - wanted

    def forward(self, batch: Encoded) -> list[list[Frame]]:
        """Each sentence's targets, with their chances as confidences. None lies inside another."""
        found: list[list[Frame]] = [[] for _ in batch.sentences]
        if starts := list(self._starts(batch.sentences)):
            scores = torch.stack([own._scores(tokens, starts) for own, tokens in batch.views(self)])
            odds = to_array(scores.mean(dim=0))
            for row, start in zip(odds, starts if self._particle_bonus else (), strict=False):
                for option, (_, unit) in enumerate(start.candidates, 1):
                    if _PHRASAL.fullmatch(unit):
                        row[option] += self._particle_bonus
            chances = softmax(odds, axis=1)[:, 1:]
            for index in np.flatnonzero(chances.sum(axis=1) > self._threshold).tolist():
                start, own = starts[index], chances[index]
                target, unit = start.candidates[own.argmax()]
                if not any(set(target) <= set(other.target) for other in found[start.sentence]):
                    found[start.sentence].append(Frame(target, None, unit, confidence=own.max()))
        return found

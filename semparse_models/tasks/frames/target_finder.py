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
from scipy.special import expit, logit, softmax
from torch import Tensor, nn

from semparse_models.modules.batch import EncodedBatch, PlacedSentence
from semparse_models.modules.layers import to_array
from semparse_models.structures import Frame, Sentence
from semparse_models.structures.needs import NeededTokens, every_token
from semparse_models.structures.parts import Floats, Indices
from semparse_models.tasks.frames.inventory import FrameInventory
from semparse_models.tasks.frames.prototypes import Prototypes
from semparse_models.tasks.frames.target_scorer import TargetScorer
from semparse_models.tasks.frames.usages import Usage
from semparse_models.text.lexicon import suffix_of

_SUFFIXES = {
    suffix: number
    for number, suffix in enumerate(["v", "n", "a", "adv", "prep", "num", "scon", "c", "art"], 1)
}
#: The first of a token's options.
_NO_TARGET = 0
#: A candidate that the filter rejected is a target if evidence brings its chance above this.
_LIKELY = 0.5
#: A chance that was rounded to 1 has infinite log odds, which no evidence could change.
_ALMOST_CERTAIN = 0.99999
_PHRASAL = re.compile(r"\w+ (apart|away|back|down|off|out|together|up)\.v")


class _Start(NamedTuple):
    """The candidates that start at one token, each a target and a unit, and their rows."""

    sentence: int
    candidates: list[tuple[tuple[int, ...], str]]
    rows: Sequence[tuple[int, ...]]


class _Proposal(NamedTuple):
    """The likeliest of the candidates that start at one token."""

    sentence: int
    target: tuple[int, ...]
    unit: str
    chance: float
    is_target: bool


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

    def _starts(
        self, sentences: Sequence[PlacedSentence], needed: NeededTokens = every_token
    ) -> Iterator[_Start]:
        for number, (sentence, offset) in enumerate(sentences):
            tokens = needed(sentence)
            matches = self._inventory.ungated_lexicon.matches(sentence.words, separated=True)
            # For each token inside a longer candidate: 2 if that one is unbroken, or else 1.
            inside: dict[int, int] = {}
            for target in (match for match in matches if len(match) > 1):
                kind = 1 + (target[-1] - target[0] < len(target))
                inside |= {token: max(kind, inside.get(token, 0)) for token in target}
            for first, targets in groupby(matches, lambda target: target[0]):
                candidates = [(target, unit) for target in targets for unit in matches[target]]
                if all(tokens.isdisjoint(target) for target, _ in candidates):
                    continue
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

    def _score_options(self, batch: EncodedBatch, starts: Sequence[_Start]) -> Tensor:
        """(starts, options). The first option is none, and padding scores minus infinity."""
        counts = np.array([len(start.rows) for start in starts])
        rows: Indices = np.array([row for start in starts for row in start.rows])
        owners, places = np.nonzero(np.arange(counts.max()) < counts[:, None])
        scores = batch.tokens.new_full((len(starts), 1 + counts.max()), -np.inf)
        scores[:, 0], scores[owners, 1 + places] = 0, self.scorer(batch.tokens, rows)
        return scores

    def _right_options(
        self, sentence: Sentence, start: _Start, annotated_frames: Collection[str] | None
    ) -> list[int]:
        """Those that agree with the annotation, or none if it says nothing about this token."""
        (first_token, *_), _ = start.candidates[0]
        gold = [frame for frame in sentence.frames or () if frame.target[0] == first_token]
        options = list(enumerate(start.candidates, 1))
        evoked = self._inventory.ontology.evoked
        if not gold and sentence.partial:
            return []
        if not gold:
            of_other_frames = [
                option
                for option, (_, unit) in options
                if annotated_frames and any(frame not in annotated_frames for frame in evoked[unit])
            ]
            return [_NO_TARGET, *of_other_frames]
        fitting = [
            (option, unit == frame.lexical_unit)
            for option, (target, unit) in options
            for frame in gold
            if target == frame.target and frame.name in evoked[unit]
        ]
        with_gold_unit = [option for option, is_gold_unit in fitting if is_gold_unit]
        return with_gold_unit or [option for option, _ in fitting]

    def loss(self, batch: EncodedBatch, annotated_frames: Collection[str] | None) -> Tensor:
        """A partly annotated sentence teaches only which candidate its targets are.

        If the corpus marks only the `annotated_frames`, an unmarked word may still evoke any other.
        """
        starts: list[_Start] = []
        right, partial = [], []
        for start in self._starts(batch.placed):
            sentence = batch.placed[start.sentence].sentence
            if options := self._right_options(sentence, start, annotated_frames):
                right += [(len(starts), option) for option in options]
                partial.append(sentence.partial)
                starts.append(start)
        if not starts:
            return batch.tokens[:0].sum()
        scores = self._score_options(batch, starts)
        is_rival, is_right = np.ones(scores.shape, bool), np.zeros(scores.shape, bool)
        is_rival[partial, _NO_TARGET] = False
        is_right[*np.array(right).T] = True
        barred = torch.as_tensor(~np.stack([is_rival, is_right]), device=scores.device)
        of_all, of_right = scores.masked_fill(barred, -np.inf).logsumexp(dim=2).sum(dim=1)
        return of_all - of_right

    def _add_particle_bonus(self, log_odds: Floats, starts: Sequence[_Start]) -> None:
        for row, start in zip(log_odds, starts, strict=True):
            for option, (_, unit) in enumerate(start.candidates, 1):
                if _PHRASAL.fullmatch(unit):
                    row[option] += self._particle_bonus

    def _proposals(self, batch: EncodedBatch, needed: NeededTokens) -> list[_Proposal]:
        if not (starts := list(self._starts(batch.placed, needed))):
            return []
        log_odds = to_array(batch.scores(self._score_options, starts))
        if self._particle_bonus:
            self._add_particle_bonus(log_odds, starts)
        chances = softmax(log_odds, axis=1)[:, 1:]  # (starts, candidates)
        likeliest, best_chances = chances.argmax(axis=1).tolist(), chances.max(axis=1).tolist()
        is_target = (chances.sum(axis=1) > self._threshold).tolist()
        proposals = []
        for index, (start, best) in enumerate(zip(starts, likeliest, strict=True)):
            target, unit = start.candidates[best]
            chance = best_chances[index]
            proposals.append(_Proposal(start.sentence, target, unit, chance, is_target[index]))
        return proposals

    def _reconsidered(
        self, batch: EncodedBatch, prototypes: Prototypes, proposals: Sequence[_Proposal]
    ) -> list[_Proposal]:
        """The prototypes' evidence changes each chance, and may turn a proposal into a target.

        It rejects no target, because most of those that it doubts are right all the same.
        """
        needed_chance = max(self._threshold, _LIKELY)
        hopeless_chance = expit(logit(needed_chance) - prototypes.max_evidence)
        proposals = [each for each in proposals if each.is_target or each.chance > hopeless_chance]
        usages = [Usage(batch.placed[each.sentence], each.target) for each in proposals]
        evidence = prototypes.evidence(batch, usages, [each.unit for each in proposals])
        log_odds = logit([min(proposal.chance, _ALMOST_CERTAIN) for proposal in proposals])
        chances = expit(log_odds + evidence)
        return [
            proposal._replace(chance=chance, is_target=proposal.is_target or chance > needed_chance)
            for proposal, chance in zip(proposals, chances.tolist(), strict=True)
        ]

    def forward(
        self,
        batch: EncodedBatch,
        prototypes: Prototypes | None = None,
        needed: NeededTokens = every_token,
    ) -> list[list[Frame]]:
        """Each sentence's targets, with their chances as confidences. None lies inside another.

        Those with no `needed` token may be left out.
        """
        proposals = self._proposals(batch, needed)
        if prototypes:
            proposals = self._reconsidered(batch, prototypes, proposals)
        found: list[list[Frame]] = [[] for _ in batch.placed]
        for sentence, target, unit, chance, is_target in proposals:
            if is_target and not any(set(target) <= set(other.target) for other in found[sentence]):
                found[sentence].append(Frame(target, None, unit, confidence=chance))
        return found

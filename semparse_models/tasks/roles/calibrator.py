"""Turns the marginal probabilities of senses and arguments into confidences."""

import math
from collections.abc import Collection, Iterator, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np
import torch
from scipy.special import expit, logit
from torch import Tensor, nn

from semparse_models.inference.marginals import chosen_marginals
from semparse_models.structures.parts import Doubles, Floats
from semparse_models.tasks.roles.predicates import Labelling

#: What scores may be multiplied by. A hinge loss leaves them closer together than a likelihood.
SCALES = (1.0, 3.0, 9.0)
_CLIP = 1e-6
#: The weights that leave a marginal as it is, and rate a sense with no rival highly.
_PRIOR = np.array([1.0, 0.0, 4.0])
#: The weights that multiply a confidence by the target's probability.
_RAW_TEXT_PRIOR = np.array([1.0, 0.0, 0.0])


class Choice(NamedTuple):
    """A sense or an argument that the decoder chose."""

    #: Its marginal probability at each scale of the scores.
    marginals: dict[float, float]
    has_rival: bool
    #: The probability that its target is a target at all, or `None` if that is certain.
    target_probability: float | None


def _best_marginal(scores: Floats, scale: float) -> float:
    """Rounded to single precision, as `chosen_marginals` are."""
    values = scores.tolist()
    best = max(values)
    return float(np.float32(1 / sum(math.exp(scale * (value - best)) for value in values)))


def _marginals(
    labellings: Sequence[Labelling], scale: float, with_arguments: bool
) -> Iterator[list[float]]:
    """For each labelling: its sense's marginal, and then perhaps its arguments'.

    Summing over parses takes time, so it is done only where a marginal depends on it.
    """
    is_summed = [with_arguments or len(each.parts.frame_scores) > 1 for each in labellings]
    summed = list(compress(labellings, is_summed))
    problems = [each.parts for each in summed], [each.solution for each in summed]
    sums = iter(chosen_marginals(*problems, scale))
    for labelling, has_sums in zip(labellings, is_summed, strict=True):
        sense, *arguments = next(sums).tolist() if has_sums else [1.0]
        if labelling.sense_scores is not None:
            sense = _best_marginal(labelling.sense_scores, scale)
        yield [sense, *arguments] if with_arguments else [sense]


def choices_of(
    labellings: Sequence[Labelling], scales: Collection[float], with_arguments: bool = True
) -> Iterator[list[Choice]]:
    """For each labelling: its sense, and then perhaps each of its arguments."""
    by_scale = [_marginals(labellings, scale, with_arguments) for scale in scales]
    for (predicate, _, parts, _, sense_scores), *marginals in zip(
        labellings, *by_scale, strict=True
    ):
        sense, *arguments = (
            dict(zip(scales, row, strict=True)) for row in zip(*marginals, strict=True)
        )
        senses = len(parts.frame_scores if sense_scores is None else sense_scores)
        probability = None if predicate.frame.name else predicate.frame.confidence or None
        yield [
            Choice(sense, senses > 1, probability),
            *(Choice(argument, True, probability) for argument in arguments),
        ]


def _log_odds(probabilities: Doubles) -> Doubles:
    log_odds: Doubles = logit(probabilities.clip(_CLIP, 1 - _CLIP))
    return log_odds


def _features(choices: Sequence[Choice], scale: float) -> Doubles:
    """(choices, 3): the marginal's log odds and a bias, or a bias for a choice with no rival."""
    log_odds = _log_odds(np.array([choice.marginals[scale] for choice in choices]))
    has_rival = np.array([choice.has_rival for choice in choices], bool)
    return np.column_stack([log_odds * has_rival, has_rival, ~has_rival])


def regress(features: Doubles, right: Doubles, prior: Doubles) -> tuple[float, Tensor]:
    """Logistic regression's loss and weights. The prior keeps a few examples from doing harm."""
    from scipy.optimize import minimize

    def loss(weights: Doubles) -> tuple[float, Doubles]:
        log_odds, drift = features @ weights, weights - prior
        value = np.logaddexp(0, log_odds).sum() - log_odds @ right + drift @ drift / 2
        return value, features.T @ (expit(log_odds) - right) + drift

    result = minimize(loss, prior, jac=True)
    return result.fun, torch.from_numpy(result.x)


class Calibrator(nn.Module):
    """Platt scaling, for senses or for arguments.

    `weights` give the probability that a choice is right if its target is, and are fitted on gold
    targets. For a target that the model found, `raw_text_weights` combine that probability with
    the target's. They are fitted on raw text, where every choice for a false target is wrong.
    """

    scale: Tensor
    weights: Tensor
    raw_text_weights: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("scale", torch.ones(()))
        self.register_buffer("weights", torch.tensor(_PRIOR))
        self.register_buffer("raw_text_weights", torch.tensor(_RAW_TEXT_PRIOR))

    def _given_target(self, choices: Sequence[Choice]) -> Doubles:
        features = _features(choices, self.scale.item())
        confidences: Doubles = expit(features @ self.weights.cpu().numpy())
        return confidences

    @staticmethod
    def _raw_text_features(choices: Sequence[Choice], given_target: Doubles) -> Doubles:
        """(choices, 3): the log odds with and without the target's probability, and a bias."""
        joint = given_target * [choice.target_probability or 1 for choice in choices]
        return np.column_stack([_log_odds(joint), _log_odds(given_target), np.ones(len(choices))])

    def forward(self, choices: Sequence[Choice]) -> Doubles:
        """(choices,): the confidences."""
        given_target = self._given_target(choices)
        features = self._raw_text_features(choices, given_target)
        is_certain = [choice.target_probability is None for choice in choices]
        from_raw_text = expit(features @ self.raw_text_weights.cpu().numpy())
        return np.where(is_certain, given_target, from_raw_text)

    def fit(self, examples: Sequence[tuple[Choice, bool]]) -> None:
        """Each example is a choice with marginals at all the `SCALES`, and whether it is right."""
        right = np.array([is_right for _, is_right in examples], float)
        is_certain = np.array([choice.target_probability is None for choice, _ in examples], bool)
        choices = [choice for choice, _ in examples]
        if is_certain.any():
            fits = [
                regress(_features(choices, scale)[is_certain], right[is_certain], _PRIOR)
                for scale in SCALES
            ]
            best = np.argmin([loss for loss, _ in fits])
            self.scale.fill_(SCALES[best])
            self.weights.copy_(fits[best][1])
        if not is_certain.all():
            features = self._raw_text_features(choices, self._given_target(choices))
            _, weights = regress(features[~is_certain], right[~is_certain], _RAW_TEXT_PRIOR)
            self.raw_text_weights.copy_(weights)

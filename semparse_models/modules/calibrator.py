"""Turns the marginals of a parse's frame and arguments into confidences."""

from collections.abc import Sequence
from itertools import chain
from typing import Self

import numpy as np
import torch
from overrides import overrides
from scipy.special import expit, logit
from torch import Tensor, nn

from semparse_models.compat.processes import gathered
from semparse_models.inference.marginals import chosen_marginals
from semparse_models.modules.layers import offsets
from semparse_models.structures.parts import Doubles, FrameParts, FrameSolution

#: A hinge makes scores differ by about 1 where a likelihood would by several.
_SCALES = (1.0, 3.0, 9.0)
_CLIP = 1e-6
#: The weights of `_features` that leave each marginal as it is, and rate a sole frame highly.
_PRIOR = np.array([1.0, 0.0, 4.0, 1.0, 0.0])


def _features(
    batch: Sequence[FrameParts], solutions: Sequence[FrameSolution], scale: float
) -> list[Doubles]:
    """Each is (1 + arguments, 5). A frame has its log odds and a bias, or with no rival a bias."""
    marginals = chosen_marginals(batch, solutions, scale)
    odds = logit(np.concatenate(marginals).clip(_CLIP, 1 - _CLIP))
    frames = offsets([len(own) for own in marginals])
    has_rival = np.array([len(parts.frame_scores) > 1 for parts in batch])
    features = np.zeros((len(odds), len(_PRIOR)))
    features[:, 3], features[:, 4], features[frames] = odds, 1, 0
    features[frames, :3] = np.column_stack([odds[frames] * has_rival, has_rival, ~has_rival])
    return np.split(features, frames[1:])


def _regress(features: Doubles, right: Doubles) -> tuple[float, Doubles]:
    """Logistic regression, drawn toward the prior so that a few examples do no harm."""

    def loss(weights: Doubles) -> tuple[float, Doubles]:
        odds, drift = features @ weights, weights - _PRIOR
        value = np.logaddexp(0, odds).sum() - odds @ right + drift @ drift / 2
        return value, features.T @ (expit(odds) - right) + drift

    from scipy.optimize import minimize

    result = minimize(loss, _PRIOR, jac=True)
    return result.fun, result.x


class Calibrator(nn.Module):
    """Platt scaling, of marginals at the best of a few scales of the scores.

    It is fitted only by the first evaluation after training or `start`, so that scoring a trained
    model on other data changes nothing.
    """

    scale: Tensor
    weights: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("scale", torch.ones(()))
        self.register_buffer("weights", torch.tensor(_PRIOR))
        self.is_frozen = self._learning = False
        self._unlabelled: list[Doubles] = []  # Each is (scales, 1 + arguments, features).
        self._examples: list[tuple[Doubles, list[bool]]] = []

    def start(self) -> None:
        self._learning = not self.is_frozen

    @overrides
    def train(self, mode: bool = True) -> Self:
        if mode:
            self.start()
        return super().train(mode)

    def forward(
        self, batch: Sequence[FrameParts], solutions: Sequence[FrameSolution]
    ) -> list[Doubles]:
        """For each solution: the confidence in its frame, and then in each argument."""
        features = {
            scale: _features(batch, solutions, scale)
            for scale in (_SCALES if self._learning else [self.scale.item()])
        }
        if self._learning:
            self._unlabelled += map(np.array, zip(*features.values(), strict=True))
        weights = self.weights.cpu().numpy()
        return [expit(own @ weights) for own in features[self.scale.item()]]

    def label(self, right: Sequence[list[bool] | None]) -> None:
        """Says what was right in each of the latest solutions, where that is known."""
        if self._learning and right:
            latest = zip(self._unlabelled[-len(right) :], right, strict=True)
            self._examples += [(features, own) for features, own in latest if own is not None]
        self._unlabelled = []

    def fit(self) -> None:
        if examples := list(chain(*gathered(self._examples))):
            features = np.concatenate([own for own, _ in examples], axis=1)
            right = np.concatenate([own for _, own in examples], dtype=float)
            fits = [_regress(own, right) for own in features]
            best = np.argmin([loss for loss, _ in fits])
            self.scale.fill_(_SCALES[best])
            self.weights.copy_(torch.from_numpy(fits[best][1]))
            self._learning, self._examples = False, []

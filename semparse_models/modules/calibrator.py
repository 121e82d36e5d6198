"""Turns the marginals of a parse's frame and arguments into confidences."""

from collections.abc import Sequence

import numpy as np
import torch
from scipy.special import expit, logit
from torch import Tensor, nn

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
    """For each solution, (1 + arguments, 5): a row for its frame, and one for each argument.

    A frame that has rivals fills the first two columns, with its log odds and a 1. One that has
    none has a 1 in the third. An argument has its log odds and a 1 in the last two.
    """
    marginals = chosen_marginals(batch, solutions, scale)
    odds = logit(np.concatenate(marginals).clip(_CLIP, 1 - _CLIP))
    frames = offsets([len(of_solution) for of_solution in marginals])
    has_rival = np.array([len(parts.frame_scores) > 1 for parts in batch])
    features = np.zeros((len(odds), len(_PRIOR)))
    features[:, 3], features[:, 4], features[frames] = odds, 1, 0
    features[frames, :3] = np.column_stack([odds[frames] * has_rival, has_rival, ~has_rival])
    return np.split(features, frames[1:])


def _regress(features: Doubles, right: Doubles) -> tuple[float, Doubles]:
    """Logistic regression, drawn toward the prior so that a few examples do no harm."""
    from scipy.optimize import minimize

    def loss(weights: Doubles) -> tuple[float, Doubles]:
        odds, drift = features @ weights, weights - _PRIOR
        value = np.logaddexp(0, odds).sum() - odds @ right + drift @ drift / 2
        return value, features.T @ (expit(odds) - right) + drift

    result = minimize(loss, _PRIOR, jac=True)
    return result.fun, result.x


def calibration_features(
    batch: Sequence[FrameParts], solutions: Sequence[FrameSolution]
) -> list[Doubles]:
    """For each solution, what `Calibrator.fit` needs: (scales, 1 + arguments, features)."""
    by_scale = [_features(batch, solutions, scale) for scale in _SCALES]
    return [np.array(of_solution) for of_solution in zip(*by_scale, strict=True)]


class Calibrator(nn.Module):
    """Platt scaling, of marginals at the best of a few scales of the scores."""

    scale: Tensor
    weights: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("scale", torch.ones(()))
        self.register_buffer("weights", torch.tensor(_PRIOR))

    def forward(
        self, batch: Sequence[FrameParts], solutions: Sequence[FrameSolution]
    ) -> list[Doubles]:
        """For each solution: the confidence in its frame, and then in each argument."""
        weights = self.weights.cpu().numpy()
        return [expit(rows @ weights) for rows in _features(batch, solutions, self.scale.item())]

    def fit(self, examples: Sequence[tuple[Doubles, Sequence[bool]]]) -> None:
        """Each is a solution's features, and whether its frame and each argument is right."""
        if not examples:
            return
        by_scale = np.concatenate([features for features, _ in examples], axis=1)
        right = np.concatenate([flags for _, flags in examples], dtype=float)
        fits = [_regress(features, right) for features in by_scale]
        best = np.argmin([loss for loss, _ in fits])
        self.scale.fill_(_SCALES[best])
        self.weights.copy_(torch.from_numpy(fits[best][1]))

"""Solves a factor graph: its relaxation, or exactly, by branch and bound."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from semparse_models.inference.ad3.admm import FREE, GAP, Status, relax
from semparse_models.inference.ad3.graph import Arrays, FactorGraph
from semparse_models.structures.parts import Doubles, Indices

__all__ = ["Answer", "Settings", "Status", "solve"]


@dataclass(frozen=True)
class Settings:
    """`tolerance` is on the residuals. An `exact` search solves up to `max_nodes` relaxations."""

    step: float = 0.05
    adapt: bool = True
    max_iterations: int = 500
    tolerance: float = 1e-3
    exact: bool = False
    max_nodes: int = 1000

    def __post_init__(self) -> None:
        for name in ("step", "max_iterations", "tolerance", "max_nodes"):
            if not 0 < getattr(self, name) < np.inf:
                raise ValueError(f"{name} must be above 0, not {getattr(self, name)}")


class Answer(NamedTuple):
    """No assignment scores above `bound`. If the status is `INTEGRAL`, `posteriors` reach it."""

    status: Status
    posteriors: Doubles  # (variables,): from 0 to 1
    bound: float
    iterations: int


class _Node(NamedTuple):
    """A relaxation with some variables fixed, the point to start from, and its parent's bound."""

    fixed: Indices
    posteriors: Doubles
    weights: Doubles
    bound: float = np.inf


def _relax(graph: Arrays, node: _Node, settings: Settings, floor: float) -> Answer:
    limits = int(settings.max_iterations), float(settings.tolerance), floor
    status, bound, iterations = relax(
        graph, *node[:3], float(settings.step), bool(settings.adapt), *limits
    )
    return Answer(Status(status), node.posteriors, bound, iterations)


def _children(graph: Arrays, node: _Node, bound: float) -> list[_Node]:
    """Branches on the most fractional variable. The likelier branch is last, to be popped first."""
    doubt = np.minimum(node.posteriors, 1 - node.posteriors)
    # If every variable is integral but nothing is proven, the tie goes to the one with the most
    # links, since fixing it constrains the most factors.
    doubt += 1e-9 * np.bincount(graph.members, minlength=len(doubt))
    variable = np.where(node.fixed == FREE, doubt, -1).argmax()
    children = []
    for value in (0, 1) if node.posteriors[variable] > 0.5 else (1, 0):
        fixed = node.fixed.copy()
        fixed[variable] = value
        children.append(_Node(fixed, node.posteriors.copy(), node.weights.copy(), bound))
    return children


def _search(graph: Arrays, root: _Node, settings: Settings, floor: float) -> Answer:
    """Depth first. A node is closed once it cannot beat the best assignment found."""
    best = Answer(Status.INFEASIBLE, root.posteriors, -np.inf, 0)
    pending, iterations, unresolved = [root], 0, []
    for _ in range(settings.max_nodes):
        node = pending.pop()
        answer = _relax(graph, node, settings, floor)
        iterations += answer.iterations
        if answer.status == Status.INTEGRAL:
            best, floor = answer, answer.bound + GAP * (1 + abs(answer.bound))
        elif answer.status != Status.INFEASIBLE:
            if (node.fixed == FREE).any():
                pending += _children(graph, node, answer.bound)
            else:
                unresolved.append(answer.bound)
        pending = [other for other in pending if other.bound >= floor]
        if not pending:
            break
    open_bounds = [*unresolved, *(node.bound for node in pending)]
    if bounds := [bound for bound in open_bounds if bound >= floor]:
        return Answer(Status.UNFINISHED, best.posteriors, max(bounds), iterations)
    return best._replace(iterations=iterations)


def solve(graph: FactorGraph, settings: Settings | None = None) -> Answer:
    """Solves the relaxation, or with `settings.exact` searches by branch and bound.

    An exact search that runs out of nodes gives the best assignment that it found, if any.
    """
    settings, arrays = settings or Settings(), graph.arrays()
    barred = arrays.scores == -np.inf
    arrays.scores[barred] = 0.0
    root = _Node(np.where(barred, 0, FREE), np.zeros(len(barred)), np.zeros(len(arrays.members)))
    # No assignment scores less than this, so a bound below it shows that there is none.
    floor = np.minimum(arrays.scores, 0).sum() + np.minimum(arrays.pair_scores, 0).sum() - 1e-3
    return (_search if settings.exact else _relax)(arrays, root, settings, float(floor))

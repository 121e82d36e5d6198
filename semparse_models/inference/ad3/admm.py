"""The linear-programming relaxation, by the alternating direction method of multipliers.

Each factor keeps a copy of its variables, and a weight for each: its share of the variable's score
plus a multiplier. An iteration lets each factor choose its copies, averages them, and moves the
weights against the disagreement. Only factors whose inputs have moved choose again.

However a variable's score is shared out, the factors' best assignments add up to an upper bound.
That bound proves an assignment best, or a graph infeasible.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from semparse_models.inference.ad3.active_set import Generic, ask, generic, project_generic
from semparse_models.inference.ad3.factors import Kind, best_value, project, project_pair
from semparse_models.inference.ad3.graph import Arrays
from semparse_models.kernel_cache import cached
from semparse_models.structures.parts import Doubles, Indices

FREE = -1
#: An assignment this close to the bound, relative to its size, counts as best.
GAP = 1e-6

_STILL = 1e-10
_STEP_RANGE = 1e-3, 1e2
_ADAPT_EVERY, _BOUND_EVERY = 4, 20
_HUGE = 1e9
_GENERIC = Kind.GENERIC.value


class Status(IntEnum):
    INTEGRAL = 0  #: The posteriors are an assignment that obeys every factor, and is proven best.
    FRACTIONAL = 1  #: The relaxation converged, and not to such an assignment.
    UNFINISHED = 2  #: The iterations, or the nodes of an exact search, ran out.
    INFEASIBLE = 3  #: No assignment obeys every factor.


class _State(NamedTuple):
    fixed: Indices  # (variables,): 0, 1 or FREE
    posteriors: Doubles  # (variables,)
    weights: Doubles  # (links,)
    copies: Doubles  # (links,)
    link_starts: Indices  # (variables + 1,): into `links`
    links: Indices  # (links,): those of each variable in turn
    owners: Indices  # (links,): each link's factor
    stale_factors: NDArray[np.bool_]
    stale_variables: NDArray[np.bool_]
    scratch: Doubles


@cached(njit)
def _start(graph: Arrays, fixed: Indices, posteriors: Doubles, weights: Doubles) -> _State:
    """Builds the state, and shares the rest of each variable's score evenly among its weights."""
    variables, factors, count = len(graph.scores), len(graph.kinds), len(graph.members)
    starts, missing = np.zeros(variables + 2, np.int64), graph.scores.copy()
    for link, variable in enumerate(graph.members):
        starts[variable + 2] += 1
        missing[variable] -= weights[link]
    for variable in range(variables):
        degree = starts[variable + 2]
        if fixed[variable] != FREE:
            posteriors[variable], missing[variable] = fixed[variable], 0.0
        elif degree:
            missing[variable] /= degree
        else:
            posteriors[variable] = missing[variable] > 0
        starts[variable + 2] += starts[variable + 1]
    links, owners, widest = np.empty(count, np.int64), np.empty(count, np.int64), 0
    for factor in range(factors):
        widest = max(widest, graph.starts[factor + 1] - graph.starts[factor])
        for link in range(graph.starts[factor], graph.starts[factor + 1]):
            variable = graph.members[link]
            links[starts[variable + 1]], owners[link] = link, factor
            starts[variable + 1] += 1
            weights[link] += missing[variable]
    stale = np.ones(factors, np.bool_), np.zeros(variables, np.bool_)
    copies = np.full(count, -1.0)
    return _State(
        fixed, posteriors, weights, copies, starts, links, owners, *stale, np.empty(widest)
    )


@cached(njit)
def _choose_copies(graph: Arrays, state: _State, generics: list[Generic], step: float) -> None:
    _, kinds, starts, members, negated, pair_scores, _, _, _ = graph
    _, posteriors, weights, copies, _, _, _, stale_factors, stale_variables, values = state
    scale, generics_seen = 1 / step, 0
    for factor in range(len(kinds)):
        kind = kinds[factor]
        generics_seen += kind == Kind.GENERIC
        if not stale_factors[factor]:
            continue
        stale_factors[factor] = False
        first = starts[factor]
        size = starts[factor + 1] - first
        for index in range(size):
            value = posteriors[members[first + index]] + scale * weights[first + index]
            values[index] = 1 - value if negated[first + index] else value
        if kind == Kind.PAIR:
            values[0], values[1] = project_pair(values[0], values[1], scale * pair_scores[factor])
        elif kind == Kind.GENERIC:
            project_generic(generics[generics_seen - 1], values[:size], step)
        else:
            project(kind, values, size)
        for index in range(size):
            value = 1 - values[index] if negated[first + index] else values[index]
            if abs(value - copies[first + index]) > _STILL:
                copies[first + index] = value
                stale_variables[members[first + index]] = True


@cached(njit)
def _average(state: _State, step: float) -> tuple[float, float]:
    """Returns the root mean squares of the disagreement and of the posteriors' movement."""
    fixed, posteriors, weights, copies, starts, links, owners, stale_factors, stale, _ = state
    disagreement = movement = 0.0
    for variable in range(len(posteriors)):
        if not stale[variable]:
            continue
        first, end = starts[variable], starts[variable + 1]
        mean = posteriors[variable]
        if fixed[variable] == FREE:
            mean = 0.0
            for index in range(first, end):
                mean += copies[links[index]]
            mean /= end - first
        moved, posteriors[variable], stale[variable] = mean - posteriors[variable], mean, False
        movement += (end - first) * moved * moved
        for index in range(first, end):
            link = links[index]
            gap = copies[link] - mean
            if abs(gap) > _STILL:
                weights[link] -= step * gap
                disagreement += gap * gap
                stale[variable] = stale_factors[owners[link]] = True
            elif abs(moved) > _STILL:
                stale_factors[owners[link]] = True
    count = max(len(links), 1)
    return np.sqrt(disagreement / count), np.sqrt(movement / count)


@cached(njit)
def _sum_of_best(
    graph: Arrays, weights: Doubles, generics: list[Generic], values: Doubles
) -> tuple[float, float]:
    """Sums the score of each factor's best assignment, ignoring whether the factors agree.

    Returns the part that comes from weights and pair scores, and the part that oracles add.
    """
    _, kinds, starts, _, negated, pair_scores, _, _, _ = graph
    total, oracle_total, generics_seen = 0.0, 0.0, 0
    for factor, kind in enumerate(kinds):
        first = starts[factor]
        size = starts[factor + 1] - first
        for index in range(size):
            weight = weights[first + index]
            values[index] = -weight if negated[first + index] else weight
            total += weight if negated[first + index] else 0.0
        if kind == Kind.GENERIC:
            weight, score = ask(generics[generics_seen], values)
            total, oracle_total, generics_seen = (
                total + weight,
                oracle_total + score,
                generics_seen + 1,
            )
        else:
            total += best_value(kind, values, size, pair_scores[factor])
    return total, oracle_total


@cached(njit)
def _bound(graph: Arrays, state: _State, generics: list[Generic]) -> float:
    total, oracle_total = _sum_of_best(graph, state.weights, generics, state.scratch)
    unshared = graph.scores.copy()
    for link, variable in enumerate(graph.members):
        unshared[variable] -= state.weights[link]
    for variable, value in enumerate(state.fixed):
        total += max(unshared[variable], 0.0) if value == FREE else value * unshared[variable]
    return total + oracle_total


@cached(njit)
def _rounded_value(graph: Arrays, state: _State, generics: list[Generic]) -> float:
    """The score of the rounded posteriors, or minus infinity if they break a factor."""
    _, kinds, starts, members, negated, pair_scores, _, _, _ = graph
    posteriors, values, total, generics_seen = state.posteriors, state.scratch, 0.0, 0
    for variable, score in enumerate(graph.scores):
        total += score if posteriors[variable] > 0.5 else 0.0
    for factor, kind in enumerate(kinds):
        first, on = starts[factor], 0
        size = starts[factor + 1] - first
        # To test whether a factor allows an assignment, give the variables that are on a huge score
        # and the others a huge penalty, and see whether it is the factor's best.
        for index in range(size):
            is_on = (posteriors[members[first + index]] > 0.5) != negated[first + index]
            values[index], on = _HUGE if is_on else -_HUGE, on + is_on
        if kind == Kind.PAIR:
            total += pair_scores[factor] if on == 2 else 0.0
            continue
        if kind == Kind.GENERIC:
            best, oracle_score = ask(generics[generics_seen], values)
            total, generics_seen = total + oracle_score, generics_seen + 1
        else:
            best = best_value(kind, values, size, 0.0)
        if best < on * _HUGE:
            return -np.inf
    return total


@cached(njit)
def _has_fractional_value(posteriors: Doubles) -> bool:
    for value in posteriors:  # noqa: SIM110
        if 0.1 < value < 0.9:
            return True
    return False


@cached(njit, nogil=True)
def relax(
    graph: Arrays,
    fixed: Indices,
    posteriors: Doubles,
    weights: Doubles,
    step: float,
    adapt: bool,
    max_iterations: int,
    tolerance: float,
    floor: float,
) -> tuple[int, float, int]:
    """Goes on from `posteriors` and `weights`, in place. Returns a status, a bound and iterations.

    The status is `INFEASIBLE` once the bound shows that nothing scores `floor` or more.
    """
    state = _start(graph, fixed, posteriors, weights)
    sizes = [
        graph.starts[factor + 1] - graph.starts[factor]
        for factor in np.where(graph.kinds == _GENERIC)[0]
    ]
    generics = [
        generic(graph.oracles[i], graph.data[graph.data_starts[i] : graph.data_starts[i + 1]], size)
        for i, size in enumerate(sizes)
    ]
    bound, checked = np.inf, -_ADAPT_EVERY
    for iteration in range(1, max_iterations + 1):
        _choose_copies(graph, state, generics, step)
        disagreement, movement = _average(state, step)
        residual = max(disagreement, movement)
        settled = residual < 1e-3 * tolerance
        wait = 0 if settled else _ADAPT_EVERY if residual < tolerance else _BOUND_EVERY
        if iteration >= checked + wait or iteration == max_iterations:
            bound, checked = min(bound, _bound(graph, state, generics)), iteration
            if bound < floor:
                return Status.INFEASIBLE.value, bound, iteration
            if _rounded_value(graph, state, generics) >= bound - GAP * (1 + abs(bound)):
                for variable, value in enumerate(posteriors):
                    posteriors[variable] = value > 0.5
                return Status.INTEGRAL.value, bound, iteration
            # Residuals are means, so they can be small while a few variables still have to move.
            if settled or (residual < tolerance and _has_fractional_value(posteriors)):
                return Status.FRACTIONAL.value, bound, iteration
        if adapt and iteration % _ADAPT_EVERY == 0:
            ratio = 2.0 if disagreement > 10 * movement else 1.0
            ratio = 0.5 if movement > 10 * disagreement else ratio
            if ratio != 1 and _STEP_RANGE[0] <= step * ratio <= _STEP_RANGE[1]:
                step *= ratio
                state.stale_factors[:] = True
    return Status.UNFINISHED.value, bound, max_iterations

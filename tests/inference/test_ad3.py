"""The solver on random graphs, against enumeration and against HiGHS on the local polytope."""

from itertools import product

import numpy as np
import pytest
from numba import cfunc
from scipy.optimize import linprog

from semparse_models.errors import NotFiniteError
from semparse_models.inference.ad3 import ORACLE, FactorGraph, Kind, Settings, Status, solve

TIGHT = Settings(max_iterations=20_000, tolerance=1e-8)
ALLOWS = {
    Kind.XOR: lambda on: sum(on) == 1,
    Kind.AT_MOST_ONE: lambda on: sum(on) <= 1,
    Kind.OR: any,
    Kind.XOR_WITH_OUTPUT: lambda on: sum(on[:-1]) == on[-1],
    Kind.OR_WITH_OUTPUT: lambda on: any(on[:-1]) == on[-1],
}


@cfunc(ORACLE)
def best_row(scores, size, data, on, own):
    """`data` is a count of rows, and for each an assignment and then its own score."""
    best, count = -np.inf, 0
    for row in range(int(data[0])):
        first = 1 + row * (size + 1)
        total = data[first + size]
        for index in range(size):
            total += scores[index] * data[first + index]
        if total > best:
            best, own[0], count = total, data[first + size], 0
            for index in range(size):
                if data[first + index]:
                    on[count] = index
                    count += 1
    return count


def random_graph(seed, size=8):
    """The graph, its scores, and each factor as variables with a table of assignments' scores."""
    random, graph, tables = np.random.default_rng(seed), FactorGraph(), []
    scores = random.normal(size=size)
    graph.add_variables(scores)
    for kind in map(Kind, random.integers(len(Kind), size=random.integers(1, 9))):
        members = random.permutation(size)[: 2 if kind == Kind.PAIR else random.integers(1, 5)]
        rows = list(product([0, 1], repeat=len(members)))
        if kind == Kind.PAIR:
            table = dict.fromkeys(rows, 0.0) | {(1, 1): 3 * random.normal()}
            graph.add_pairs(members[:1], members[1:], [table[1, 1]])
        elif kind == Kind.GENERIC:
            table = {
                row: random.normal() for row in rows if row == rows[1] or random.random() < 0.6
            }
            data = [len(table), *(x for row, score in table.items() for x in (*row, score))]
            graph.add_generic(members, best_row, data, min(table.values()))
        else:
            negated = random.random(len(members)) < 0.3
            table = {row: 0.0 for row in rows if ALLOWS[kind](list(np.array(row) ^ negated))}
            graph.add_logic(kind, members, negated=negated)
        tables.append((members, table))
    return graph, scores, tables


def value(scores, tables, assignment):
    own = (table.get(tuple(assignment[members]), -np.inf) for members, table in tables)
    return scores @ assignment + sum(own)


def relaxed_optimum(scores, tables):
    """Each factor is a distribution over its table's rows, which agrees with the variables."""
    objective = [*scores, *(score for _, table in tables for score in table.values())]
    rows, totals, first = [], [], len(scores)
    for members, table in tables:
        own = slice(first, first := first + len(table))
        for position in range(len(members) + 1):
            rows.append(np.zeros(len(objective)))
            rows[-1][own] = [(*row, 1)[position] for row in table]
            rows[-1][members[position : position + 1]] = -1
            totals.append(position == len(members))
    result = linprog(-np.array(objective), A_eq=rows, b_eq=totals, bounds=(0, 1))
    return -result.fun if result.success else None


def test_the_relaxation_agrees_with_linprog():
    seen = set()
    for seed in range(400):
        graph, scores, tables = random_graph(seed)
        answer, expected = solve(graph, TIGHT), relaxed_optimum(scores, tables)
        seen.add(answer.status)
        assert (answer.status == Status.INFEASIBLE) == (expected is None), seed
        if expected is not None:
            assert answer.bound == pytest.approx(expected, abs=1e-4), seed
        if answer.status == Status.INTEGRAL:
            assert value(scores, tables, answer.posteriors) == pytest.approx(expected, abs=1e-4)
    assert seen == {Status.INTEGRAL, Status.FRACTIONAL, Status.INFEASIBLE}


def test_exact_search_agrees_with_enumeration():
    assignments = np.array(list(product([0, 1], repeat=7)))
    for seed in range(300):
        graph, scores, tables = random_graph(seed, size=7)
        best = max(value(scores, tables, assignment) for assignment in assignments)
        answer = solve(graph, Settings(exact=True))
        assert answer.status == (Status.INTEGRAL if best > -np.inf else Status.INFEASIBLE), seed
        if best > -np.inf:
            assert value(scores, tables, answer.posteriors) == pytest.approx(best, abs=1e-4), seed


def triangle(kind):
    graph = FactorGraph()
    graph.add_variables([1, 1, 1])
    graph.add_logic(kind, [0, 1, 1, 2, 2, 0], groups=[0, 0, 1, 1, 2, 2])
    return graph


def test_an_odd_cycle_is_fractional_until_searched():
    relaxed = solve(triangle(Kind.AT_MOST_ONE))
    assert relaxed.status == Status.FRACTIONAL
    assert relaxed.posteriors == pytest.approx([0.5] * 3, abs=0.01)
    assert solve(triangle(Kind.AT_MOST_ONE), Settings(exact=True)).posteriors.sum() == 1
    assert solve(triangle(Kind.XOR), Settings(exact=True)).status == Status.INFEASIBLE


@pytest.mark.parametrize(
    "settings", [Settings(max_iterations=1), Settings(exact=True, max_nodes=1)]
)
def test_running_out_is_reported_with_a_true_bound(settings):
    answer = solve(triangle(Kind.AT_MOST_ONE), settings)
    assert answer.status == Status.UNFINISHED
    assert answer.bound >= 1


def test_minus_infinity_bars_a_variable_or_a_pair():
    graph = FactorGraph()
    graph.add_variables([-np.inf, -2, 3, 4, 1])
    graph.add_logic(Kind.XOR, [0, 1])
    graph.add_pairs([2], [3], [-np.inf])
    assert solve(graph).posteriors.tolist() == [0, 1, 0, 1, 1]
    assert solve(FactorGraph()).status == Status.INTEGRAL


def test_a_wrong_graph_is_refused():
    with pytest.raises(NotFiniteError):
        FactorGraph().add_variables([np.nan])
    with pytest.raises(IndexError):
        triangle(Kind.OR).add_logic(Kind.XOR, [0, 3])

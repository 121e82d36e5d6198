import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from semparse_models.inference.arcs import decode_arcs
from semparse_models.inference.assignment import best_matching
from tests.inference import enumeration, integer_program
from tests.inference.problems import arc_problem, row_score


@pytest.mark.parametrize("ties", [False, True])
@pytest.mark.parametrize("mean", [-3, -1, 2])
def test_agrees_with_enumeration(mean, ties):
    random = np.random.default_rng(1)
    problems = [
        arc_problem(random, length, labels, mean=mean, ties=ties)
        for length in (4, 1, 5, 2, 3)
        for labels in (1, 3)
    ]
    for parts, solution in zip(problems, decode_arcs(problems), strict=True):
        rescored = sum(row_score(parts, *row) for row in enumerate(solution.labels))
        assert solution.score == pytest.approx(enumeration.best_arcs(parts), abs=1e-5)
        assert rescored == pytest.approx(solution.score, abs=1e-5)


def test_agrees_with_the_integer_program_on_long_sentences():
    random = np.random.default_rng(2)
    for mean in (-4, -2, 0, 2):
        parts = arc_problem(random, 40, 25, heads=[7], mean=mean)
        program = integer_program.Program()
        integer_program.add_arcs(program, parts)
        assert decode_arcs([parts])[0].score == pytest.approx(program.maximum(), abs=1e-5)


@pytest.mark.parametrize("shape", [(0, 3), (1, 1), (3, 9), (9, 3), (12, 12)])
def test_matching_agrees_with_scipy(shape):
    random = np.random.default_rng(3)
    for _ in range(30):
        gains = random.normal(size=shape)
        pairs = [(row, column) for column, row in enumerate(best_matching(gains)) if row >= 0]
        best = gains.clip(0)[linear_sum_assignment(gains.clip(0), maximize=True)].sum()
        assert len({row for row, _ in pairs}) == len(pairs)
        assert sum(gains[pair] for pair in pairs) == pytest.approx(best)

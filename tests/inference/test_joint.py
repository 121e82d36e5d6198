from dataclasses import replace

import numpy as np
import pytest

from semparse_models.errors import NotFiniteError
from semparse_models.inference.arcs import decode_arcs
from semparse_models.inference.joint import decode_frames
from tests.inference import enumeration, integer_program
from tests.inference.problems import frame_problem, frame_score


def rescored(parts, solution):
    return frame_score(parts, solution.frame, solution.arguments.tolist(), solution.labels)


def assert_best(problems, solutions, best):
    for parts, solution in zip(problems, solutions, strict=True):
        assert solution.exact
        assert solution.score == pytest.approx(best(parts), abs=1e-5)
        assert rescored(parts, solution) == pytest.approx(solution.score, abs=1e-5)


@pytest.mark.parametrize("ties", [False, True])
@pytest.mark.parametrize("labels", [0, 2])
def test_agrees_with_enumeration(labels, ties):
    random = np.random.default_rng(1)
    problems = [
        frame_problem(random, length, roles, labels, width, mean, ties)
        for length in (1, 2, 3, 4)
        for roles in ([0], [1], [2, 0, 1])
        for width in (2, None)
        for mean in (-2, 1)
    ]
    assert_best(problems, decode_frames(problems), enumeration.best_frame)


@pytest.mark.parametrize("mean", [-3, -1, 1])
def test_agrees_with_the_integer_program(mean):
    random = np.random.default_rng(2)
    problems = [frame_problem(random, n, [2, 3], 4, 4, mean) for n in [5, 6, 7, 8, 9] * 3]
    assert_best(problems, decode_frames(problems), integer_program.best_frame)


def test_past_the_cap_answers_are_valid_and_say_whether_they_are_best():
    random = np.random.default_rng(3)
    problems = [frame_problem(random, 8, [3], 6, 4, mean=-1) for _ in range(200)]
    capped, best = decode_frames(problems, 0), decode_frames(problems, 6)
    for parts, solution, optimum in zip(problems, capped, best, strict=True):
        assert optimum.exact
        assert rescored(parts, solution) == pytest.approx(solution.score, abs=1e-5)
        assert solution.score <= optimum.score + 1e-5
        assert not solution.exact or solution.score == pytest.approx(optimum.score, abs=1e-5)
    assert any(a.score < b.score - 1e-3 for a, b in zip(capped, best, strict=True))


def test_a_mixed_batch_gives_the_answers_of_its_items_alone():
    random = np.random.default_rng(4)
    problems = [frame_problem(random, n, [n % 3, 2], n % 4, 5) for n in (9, 1, 30, 4, 17, 2)]
    for parts, together in zip(problems, decode_frames(problems), strict=True):
        (alone,) = decode_frames([parts])
        assert (alone.frame, alone.score) == (together.frame, together.score)
        assert alone.arguments.tolist() == together.arguments.tolist()
        assert alone.labels.tolist() == together.labels.tolist()
    assert decode_frames([]) == []


def test_arcs_given_the_arguments_are_the_best_latent_ones():
    random = np.random.default_rng(5)
    for _ in range(20):
        parts = frame_problem(random, 4, [2], 2)
        choices = list(enumeration.argument_sets(parts, 0))
        arguments = choices[random.integers(len(choices))]
        (arcs,) = decode_arcs([parts.arcs_given(np.array(arguments))])
        best = max(frame_score(parts, 0, arguments, y) for y in enumeration.labellings(parts.arcs))
        assert frame_score(parts, 0, arguments, arcs.labels[0]) == pytest.approx(best, abs=1e-5)


def test_a_part_that_scores_minus_infinity_is_never_chosen():
    random = np.random.default_rng(6)
    problems = [frame_problem(random, 3, [2, 1], 2) for _ in range(30)]
    for parts in problems:
        parts.frame_scores[random.integers(2)] = -np.inf
        for array in (parts.argument_scores, parts.arcs.label_scores):
            array[random.random(array.shape) < 0.4] = -np.inf
    assert_best(problems, decode_frames(problems), enumeration.best_frame)


@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_refuses_scores_that_are_not_numbers(value):
    parts = frame_problem(np.random.default_rng(7), 3, [2], 2)
    with pytest.raises(NotFiniteError):
        decode_frames([replace(parts, cross_scores=np.full_like(parts.cross_scores, value))])

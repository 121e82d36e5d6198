from collections import Counter
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from scipy.special import logsumexp

from semparse_models.inference.joint import decode_frames
from semparse_models.inference.marginals import arc_marginals, chosen_marginals, frame_marginals
from semparse_models.structures.parts import NO_ARC
from tests.inference import enumeration
from tests.inference.problems import (
    arc_problem,
    cross_rows,
    frame_problem,
    frame_score,
    row_score,
)


def assert_marginals(found, arrays, structures):
    """`structures` has each one's score, and its parts as pairs of an array's name and an index."""
    total, expected = logsumexp([score for score, _ in structures]), Counter()
    for score, parts in structures:
        expected.update(dict.fromkeys(parts, np.exp(score - total)))
    assert found.log_partition == pytest.approx(total, abs=1e-4)
    for name, array in arrays.items():
        for index, marginal in np.ndenumerate(array):
            assert marginal == pytest.approx(expected[name, index], abs=1e-5), (name, index)


def free(arcs):
    return arcs and replace(arcs, deterministic=np.zeros_like(arcs.deterministic))


def arc_arrays(arcs):
    return {"head": arcs.head_scores, "arc": arcs.arc_scores, "label": arcs.label_scores}


def arc_parts(row, labels):
    for token, label in enumerate(labels):
        if label != NO_ARC:
            yield from [("head", (row,)), ("arc", (row, token)), ("label", (row, token, label))]


def joint_parts(parts, frame, arguments, labels):
    yield from [("frame", (frame,)), *(("argument", pair) for pair in arguments)]
    yield from arc_parts(0, labels)
    for (span, role), ((other, token), row) in product(arguments, cross_rows(parts).items()):
        if span == other and labels and labels[token] != NO_ARC:
            yield "cross", (row, role)


@pytest.mark.parametrize("scale", [1, 40])
@pytest.mark.parametrize("barred", [0, 0.3])
def test_frames(scale, barred):
    random = np.random.default_rng(1)
    shapes = [(1, 2, None), (3, 0, None), (3, 2, None), (4, 1, 2), (3, 1, 0)]
    batch = [frame_problem(random, n, [2, 0, 1], labels, width) for n, labels, width in shapes]
    for parts in batch:
        for array in [
            parts.argument_scores,
            *(arc_arrays(parts.arcs).values() if parts.arcs else ()),
        ]:
            array[random.random(array.shape) < barred] = -np.inf
    for parts, found in zip(batch, frame_marginals(batch, scale), strict=True):
        parts = replace(parts, arcs=free(parts.arcs))
        structures = [
            (scale * frame_score(parts, *solution), list(joint_parts(parts, *solution)))
            for solution in enumeration.frame_solutions(parts)
        ]
        arrays = {"frame": found.parts.frame_scores, "argument": found.parts.argument_scores}
        if parts.arcs:
            arrays |= arc_arrays(found.parts.arcs) | {"cross": found.parts.cross_scores}
        assert_marginals(found, arrays, structures)


@pytest.mark.parametrize("length", [1, 2, 3])
def test_graphs(length):
    parts = arc_problem(np.random.default_rng(2), length, 2, heads=range(min(length, 2)))
    parts.label_scores[0, -1] = -np.inf
    structures = [
        (
            sum(row_score(free(parts), *row) for row in enumerate(rows)),
            [part for row in enumerate(rows) for part in arc_parts(*row)],
        )
        for rows in product(enumeration.labellings(parts), repeat=len(parts.heads))
    ]
    found = arc_marginals(parts)
    assert_marginals(found, arc_arrays(found.parts), structures)


@pytest.mark.parametrize("scale", [1, 9])
def test_the_quick_marginals_of_a_solution_are_the_exact_ones(scale):
    random = np.random.default_rng(3)
    batch = [frame_problem(random, n, [3, 0, 2], labels) for n in (1, 6, 9) for labels in (0, 2)]
    for parts in batch:  # Many are weak, and strong cross-task scores save some of those.
        parts.argument_scores[random.random(parts.argument_scores.shape) < 0.7] -= 12
        if parts.arcs:
            parts.cross_scores[...] *= 6
    solutions = decode_frames(batch)
    assert (
        min(
            p.argument_scores[*s.arguments.T].min(initial=0)
            for p, s in zip(batch, solutions, strict=True)
        )
        < -11
    )
    quick = chosen_marginals(batch, solutions, scale)
    for found, own, (_, exact) in zip(quick, solutions, frame_marginals(batch, scale), strict=True):
        expected = [exact.frame_scores[own.frame], *exact.argument_scores[*own.arguments.T]]
        assert found == pytest.approx(expected, abs=1e-3)

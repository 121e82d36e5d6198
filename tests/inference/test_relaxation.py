from dataclasses import replace

import numpy as np
import pytest

from semparse_models.errors import NotFiniteError
from semparse_models.inference import ad3
from semparse_models.inference.arcs import decode_arcs
from semparse_models.inference.factor_graphs import add_frames
from semparse_models.inference.joint import decode_frames
from semparse_models.inference.relaxation import relax_arcs, relax_frames
from semparse_models.structures.parts import NO_ARC, ArcParts, RoleRules
from tests.inference import enumeration, integer_program
from tests.inference.problems import arc_problem, frame_problem, frame_score, row_score

EXACT = ad3.Settings(exact=True)
HASTY = ad3.Settings(max_iterations=3)


def obeys(rules, arguments):
    roles = [role for _, role in arguments]
    return (
        all(roles.count(role) == 1 for role in roles if rules.unique[role])
        and all(b in roles for a, b in rules.requires if a in roles)
        and not any(a in roles and b in roles for a, b in rules.excludes)
    )


def rescored(parts, solution):
    assert parts.rules is None or obeys(parts.rules, solution.arguments.tolist())
    return frame_score(parts, solution.frame, solution.arguments.tolist(), solution.labels)


def with_rules(random, parts):
    """The first frame has three roles."""
    pairs = np.array([random.permutation(3)[:2] for _ in range(3)])
    return replace(parts, rules=RoleRules(random.random(4) < 0.5, *np.split(pairs, [2])))


@pytest.mark.parametrize("oracle", [True, False])
def test_the_relaxation_agrees_with_linprog(oracle):
    random = np.random.default_rng(1)
    for length in [1, 3, 4, 5, 6] * 2:
        parts, graph = frame_problem(random, length, [2, 1], 3, 3, mean=-1), ad3.FactorGraph()
        add_frames(graph, parts, reduce=False, oracle=oracle)
        answer = ad3.solve(graph, ad3.Settings(max_iterations=50_000, tolerance=1e-7))
        expected = integer_program.best_frame(parts, integral=False)
        assert answer.bound == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(("reduce", "tight"), [(True, True), (True, False), (False, False)])
def test_exact_mode_agrees_with_the_dynamic_program(reduce, tight):
    random = np.random.default_rng(2)
    frames = [frame_problem(random, n, [2, 0, 2], n % 4, 3, -1) for n in [1, 2, 3, 4, 5, 6, 7] * 3]
    graphs = [arc_problem(random, n, 3, mean=mean) for n in (1, 4, 9) for mean in (-2, 0, 2)]
    found = relax_frames(frames, EXACT, reduce, tight) + relax_arcs(graphs, EXACT, reduce)
    for ours, best in zip(found, decode_frames(frames) + decode_arcs(graphs), strict=True):
        assert ours.exact and best.exact
        assert ours.score == pytest.approx(best.score, abs=1e-4)


def test_the_tight_graph_has_a_lower_bound_that_still_holds():
    random, gaps = np.random.default_rng(7), np.zeros(2)
    for parts in [frame_problem(random, 6, [2, 1], 3, 3, mean=-1) for _ in range(8)]:
        for tight in (0, 1):
            add_frames(graph := ad3.FactorGraph(), parts, reduce=True, tight=tight)
            gap = ad3.solve(graph).bound - decode_frames([parts])[0].score
            assert gap > -1e-3
            gaps[tight] += gap
    assert gaps[1] < gaps[0] / 2


def test_rules_agree_with_enumeration():
    random = np.random.default_rng(3)
    problems = [with_rules(random, frame_problem(random, 3, [3, 1], n % 2)) for n in range(60)]
    changed = 0
    for parts, solution in zip(problems, relax_frames(problems, EXACT), strict=True):
        allowed = (s for s in enumeration.frame_solutions(parts) if obeys(parts.rules, s[1]))
        best = max(frame_score(parts, *candidate) for candidate in allowed)
        assert rescored(parts, solution) == pytest.approx(best, abs=1e-4)
        changed += best < enumeration.best_frame(parts) - 1e-3
    assert changed > 10


@pytest.mark.parametrize("settings", [ad3.Settings(), HASTY])
def test_rounded_answers_obey_every_constraint_and_say_whether_they_are_best(settings):
    random = np.random.default_rng(4)
    frames = [with_rules(random, frame_problem(random, 6, [3, 1], 3, 3)) for _ in range(40)]
    solutions = relax_frames(frames, settings)
    for parts, ours, best in zip(frames, solutions, relax_frames(frames, EXACT), strict=True):
        assert rescored(parts, ours) == pytest.approx(ours.score, abs=1e-4)
        assert not ours.exact or ours.score == pytest.approx(best.score, abs=1e-3)
    assert not all(solution.exact for solution in solutions)
    graphs = [arc_problem(random, 7, 3, mean=1) for _ in range(10)]
    for parts, ours in zip(graphs, relax_arcs(graphs, settings), strict=True):
        total = sum(row_score(parts, *row) for row in enumerate(ours.labels))
        assert total == pytest.approx(ours.score, abs=1e-4)


def test_rounding_keeps_the_best_of_the_arcs_that_share_out_a_label():
    # The relaxation takes a third of each arc, and so pays only a third of the head's cost.
    parts = ArcParts(
        heads=np.array([0]),
        head_scores=np.float32([-1]),
        arc_scores=np.float32([[0, 1.4, 1.5, 1.45]]),
        label_scores=np.zeros((1, 4, 1), np.float32),
        deterministic=np.array([True]),
    )
    (solution,) = relax_arcs([parts], ad3.Settings())
    assert solution.labels.tolist() == [[NO_ARC, NO_ARC, 0, NO_ARC]]
    assert solution.score == pytest.approx(0.5)
    assert not solution.exact


@pytest.mark.parametrize("decode", [decode_frames, lambda batch: relax_frames(batch, EXACT)])
def test_with_every_part_pruned_only_the_frame_is_left(decode):
    parts = frame_problem(np.random.default_rng(5), 4, [2, 1], 2, max_width=0)
    parts.arcs.arc_scores[:] = -np.inf
    (solution,) = decode([parts])
    assert (solution.frame, solution.exact) == (parts.frame_scores.argmax(), True)
    assert (solution.arguments.shape, solution.labels.tolist()) == ((0, 2), [-1] * 4)


@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_refuses_scores_that_are_not_numbers(value):
    for index in range(6):
        parts = frame_problem(np.random.default_rng(6), 3, [2], 2)
        arcs = parts.arcs.head_scores, parts.arcs.arc_scores, parts.arcs.label_scores
        (parts.frame_scores, parts.argument_scores, parts.cross_scores, *arcs)[index].flat[0] = (
            value
        )
        with pytest.raises(NotFiniteError):
            relax_frames([parts], HASTY)

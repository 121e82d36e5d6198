"""A proposition has only its roleset's numbered roles, and each of them once."""

from collections import Counter
from itertools import product

import numpy as np
import pytest

from semparse_models.decoders.ad3 import Ad3Decoder
from semparse_models.decoders.dp import DynamicProgramDecoder
from semparse_models.structures.parts import FrameParts
from semparse_models.structures.rolesets import Role, Roleset, Rolesets
from semparse_models.tasks.propbank.numbered_roles import UNDEFINED_ROLE_COST, NumberedRoles

ROLES = ["ARG0", "ARG1", "ARGM-TMP", "C-ARG1"]
ROLESETS = Rolesets([Roleset("sleep.01", roles={"ARG0": Role("sleeper")}), Roleset("blog.01")])


@pytest.fixture(params=[DynamicProgramDecoder, Ad3Decoder])
def numbered_roles(request):
    return NumberedRoles(ROLES, ROLESETS, request.param())


def one_word_spans(scores):
    """`scores` has a row for each word, and a column for each role."""
    starts = np.arange(len(scores))
    spans = np.column_stack([starts, starts + 1])
    role_frames = np.zeros(len(ROLES), np.int64)
    return FrameParts(
        len(scores), np.zeros(1, np.float32), role_frames, spans, np.array(scores, np.float32)
    )


def roles_of(solution):
    return [ROLES[role] for _, role in solution.arguments]


def repeats_a_numbered_role(roles):
    counts = Counter(roles)
    return counts["ARG0"] > 1 or counts["ARG1"] > 1


def best_score_by_enumeration(scores):
    return max(
        sum(row[ROLES.index(role)] for row, role in zip(scores, roles, strict=True) if role)
        for roles in product([None, *ROLES], repeat=len(scores))
        if not repeats_a_numbered_role(roles)
    )


def test_the_stronger_span_gives_way_if_it_has_a_good_second_role(numbered_roles):
    (solution,) = numbered_roles.decode([one_word_spans([[4.5, 5, -1, -1], [-1, 3, -1, -1]])])
    assert roles_of(solution) == ["ARG0", "ARG1"]


def test_modifiers_and_continuations_may_repeat(numbered_roles):
    time, continuation = [-1, -1, 2, -1], [-1, -1, -1, 2]
    (solution,) = numbered_roles.decode([one_word_spans([time, time, continuation, continuation])])
    assert roles_of(solution) == ["ARGM-TMP", "ARGM-TMP", "C-ARG1", "C-ARG1"]
    assert solution.exact


def test_no_answer_repeats_a_role_and_an_exact_one_is_the_best(numbered_roles):
    tables = np.random.default_rng(0).normal(size=(40, 4, len(ROLES)))
    solutions = numbered_roles.decode(list(map(one_word_spans, tables)))
    assert {solution.exact for solution in solutions} == {True, False}
    for scores, solution in zip(tables, solutions, strict=True):
        assert not repeats_a_numbered_role(roles_of(solution))
        if solution.exact:
            assert solution.score == pytest.approx(best_score_by_enumeration(scores), abs=1e-4)


@pytest.mark.parametrize(
    ("roleset", "undefined"), [("sleep.01", ["ARG1", "C-ARG1"]), ("blog.01", []), ("new.01", [])]
)
def test_a_role_has_a_cost_only_if_the_roleset_lists_others(roleset, undefined):
    costs = NumberedRoles(ROLES, ROLESETS, DynamicProgramDecoder()).costs(roleset)
    assert costs.tolist() == [UNDEFINED_ROLE_COST * (role in undefined) for role in ROLES]

"""The paper's factor graphs (section 5.2) for DM, for frames, and for both together.

With `reduce`, a graph leaves out the parts that no best solution needs. That loses no optimum, and
it is what makes a model with no pruner cheap to decode.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from semparse_models.inference.ad3 import FactorGraph, Kind
from semparse_models.inference.segments import add_segments
from semparse_models.structures.parts import (
    ArcParts,
    Doubles,
    Floats,
    FrameParts,
    Indices,
    RoleRules,
    tokens_inside,
)

_ABSENT = -1


class Variables(NamedTuple):
    """Some variables, and where each lies in the array of scores that it came from."""

    ids: Indices
    places: tuple[Indices, ...]
    shape: tuple[int, ...]

    def centred(self, posteriors: Doubles) -> Floats:
        """The posteriors minus 0.5: scores whose best solution is the nearest to the posteriors."""
        scores = np.full(self.shape, -np.inf, np.float32)
        scores[self.places] = posteriors[self.ids] - 0.5
        return scores


def _add_outputs(
    graph: FactorGraph, kind: Kind, inputs: Indices, groups: Indices, scores: Floats | Doubles
) -> Indices:
    """Gives each group that has inputs a variable that is on if one is. Returns them by group."""
    outputs = np.full(len(scores), _ABSENT)
    used = np.flatnonzero(np.bincount(groups, minlength=len(scores)))
    outputs[used] = graph.add_variables(scores[used])
    graph.add_logic(kind, np.concatenate([inputs, outputs[used]]), np.concatenate([groups, used]))
    return outputs


def _add_at_most_one(graph: FactorGraph, variables: Indices, groups: Indices) -> None:
    shared = np.bincount(groups)[groups] > 1
    graph.add_logic(Kind.AT_MOST_ONE, variables[shared], groups[shared])


def add_arcs(
    graph: FactorGraph, parts: ArcParts, reduce: bool, bonus: Doubles | float = 0.0
) -> tuple[Indices, Variables]:
    """Adds a DM problem to the graph.

    Returns the variables of the unlabelled arcs, as (heads · tokens,), and those of the labelled
    arcs. `bonus` is the most that other factors can add to the arc to each token.
    """
    heads, tokens, labels = parts.label_scores.shape
    best_gain = parts.arc_scores + np.maximum(parts.head_scores, 0)[:, None] + bonus
    best_gain[np.arange(heads), parts.heads] = -np.inf
    rows, dependents = np.nonzero(best_gain > -np.inf)
    scores = parts.label_scores[rows, dependents]  # (arcs, labels)
    keep = scores > -np.inf
    if reduce:
        fallback = scores.max(axis=1, where=~parts.deterministic, initial=-np.inf, keepdims=True)
        keep = (scores > -best_gain[rows, dependents, None]) & (scores >= fallback)
    arc, label = np.nonzero(keep)
    row, dependent = rows[arc], dependents[arc]
    labelled = graph.add_variables(scores[arc, label])
    pairs = row * tokens + dependent
    arcs = _add_outputs(graph, Kind.XOR_WITH_OUTPUT, labelled, pairs, parts.arc_scores.ravel())
    present = np.flatnonzero(arcs != _ABSENT)
    _add_outputs(graph, Kind.OR_WITH_OUTPUT, arcs[present], present // tokens, parts.head_scores)
    once = parts.deterministic[label]
    _add_at_most_one(graph, labelled[once], (row * labels + label)[once])
    return arcs, Variables(labelled, (row, dependent, label), parts.label_scores.shape)


def _worth_keeping(parts: FrameParts, reduce: bool) -> tuple[Indices, Indices]:
    """The spans and roles of the arguments that get a variable."""
    best = parts.argument_scores.astype(np.float64)
    if not reduce or not best.size:
        return np.nonzero(best > -np.inf)  # type: ignore[return-value]
    if parts.cross_scores is not None:
        widths = parts.spans[:, 1] - parts.spans[:, 0]
        best += np.add.reduceat(np.maximum(parts.cross_scores, 0), widths.cumsum() - widths)
    if parts.rules is not None:  # An argument may be worth its loss for those that require it.
        requiring, required = (np.unique(roles) for roles in parts.rules.requires.T)
        best[:, required] += np.maximum(best[:, requiring], 0).sum()
    return np.nonzero(best > 0)  # type: ignore[return-value]


def _add_overlaps(
    graph: FactorGraph, frames: Indices, arguments: Indices, owners: Indices, spans: Indices
) -> None:
    """Adds the constraints of `add_segments` as logic factors, which have the same relaxation."""
    graph.add_logic(Kind.XOR, frames)
    argument, token = tokens_inside(spans)
    groups = token * len(frames) + owners[argument]
    used = np.unique(groups)
    members = np.concatenate([arguments[argument], frames[used % len(frames)]])
    is_frame = np.arange(len(members)) >= len(groups)
    graph.add_logic(Kind.AT_MOST_ONE, members, np.concatenate([groups, used]), is_frame)


def _add_rules(graph: FactorGraph, rules: RoleRules, arguments: Indices, roles: Indices) -> None:
    _add_at_most_one(graph, arguments[rules.unique[roles]], roles[rules.unique[roles]])
    related = np.isin(roles, [*rules.requires.flat, *rules.excludes.flat])
    no_scores = np.zeros(len(rules.unique))
    filled = _add_outputs(graph, Kind.OR_WITH_OUTPUT, arguments[related], roles[related], no_scores)
    for first, second in filled[rules.excludes]:
        if _ABSENT not in (first, second):
            graph.add_logic(Kind.AT_MOST_ONE, [first, second])
    for requiring, required in filled[rules.requires]:
        if requiring != _ABSENT:
            members = [requiring] if required == _ABSENT else [requiring, required]
            graph.add_logic(Kind.OR, members, negated=np.equal(members, requiring))


def _add_tight_pairs(graph: FactorGraph, arguments: Indices, arcs: Indices, scores: Floats) -> None:
    """Adds cross-task scores with a tighter relaxation than pair factors give.

    With pair factors, many fractional arguments can all collect their scores from the same fraction
    of an arc. But a token is in at most one argument, so here its arguments must share out the
    arc's posterior, and likewise that of the arc's absence.
    """
    with_arc, without = graph.add_variables(scores), graph.add_variables(np.zeros(len(scores)))
    members, used = np.concatenate([with_arc, without, arguments]), np.unique(arcs)
    graph.add_logic(Kind.XOR_WITH_OUTPUT, members, np.tile(np.arange(len(scores)), 3))
    groups = np.concatenate([arcs, used])
    is_arc = np.arange(len(groups)) >= len(arcs)
    graph.add_logic(Kind.AT_MOST_ONE, np.concatenate([with_arc, used]), groups, is_arc)
    graph.add_logic(Kind.AT_MOST_ONE, np.concatenate([without, used]), groups)


def add_frames(
    graph: FactorGraph, parts: FrameParts, reduce: bool, oracle: bool = True, tight: bool = False
) -> tuple[Variables, Variables]:
    """Adds a frame problem to the graph, and returns the variables of its frames and arguments.

    A cross-task score of 0 gets no factor.
    """
    span, role = _worth_keeping(parts, reduce)
    frames = graph.add_variables(parts.frame_scores)
    arguments = graph.add_variables(parts.argument_scores[span, role])
    add_structure = add_segments if oracle else _add_overlaps
    add_structure(graph, frames, arguments, parts.role_frames[role], parts.spans[span])
    if parts.rules is not None:
        _add_rules(graph, parts.rules, arguments, role)
    if parts.arcs is not None and parts.cross_scores is not None:
        argument, token = tokens_inside(parts.spans[span])
        last_rows = np.cumsum(parts.spans[:, 1] - parts.spans[:, 0]) - parts.spans[:, 1]
        cross = parts.cross_scores[last_rows[span[argument]] + token, role[argument]]
        bonus = np.zeros(parts.length)
        np.maximum.at(bonus, token, cross.astype(np.float64))
        arcs = add_arcs(graph, parts.arcs, reduce, bonus)[0][token]
        paid = (arcs != _ABSENT) & (cross != 0)
        add_pairs = partial(_add_tight_pairs, graph) if tight else graph.add_pairs
        add_pairs(arguments[argument[paid]], arcs[paid], cross[paid])
    possible = np.nonzero(parts.frame_scores > -np.inf)
    return (
        Variables(frames[possible], possible, frames.shape),
        Variables(arguments, (span, role), parts.argument_scores.shape),
    )

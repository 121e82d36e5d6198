"""The paper's joint problem (section 3) as an integer program, solved by HiGHS."""

from itertools import product

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import lil_array

from tests.inference.problems import cross_rows


class Program:
    def __init__(self):
        self.scores, self.constraints = [], []

    def variable(self, score):
        self.scores.append(float(score))
        return len(self.scores) - 1

    def at_most(self, left, right=(), slack=0):
        """Σ left ≤ Σ right + slack"""
        self.constraints.append((left, right, -np.inf, slack))

    def equal(self, left, right=(), slack=0):
        self.constraints.append((left, right, slack, slack))

    def maximum(self, integral=True):
        matrix = lil_array((len(self.constraints), len(self.scores)))
        for row, (left, right, _, _) in enumerate(self.constraints):
            matrix[row, list(left)] = 1
            matrix[row, list(right)] = -1
        _, _, lower, upper = zip(*self.constraints, strict=True)
        result = milp(
            -np.array(self.scores),
            constraints=LinearConstraint(matrix.tocsr(), lower, upper),
            integrality=int(integral),
            bounds=Bounds(0, 1),
            options={"mip_rel_gap": 0},
        )
        assert result.success
        return -result.fun


def add_arcs(program, parts):
    """Returns the variable of the arc to each token."""
    head = program.variable(parts.head_scores[0])
    dependents = [token for token in range(parts.arc_scores.shape[1]) if token != parts.heads[0]]
    arcs = {token: program.variable(parts.arc_scores[0, token]) for token in dependents}
    labels = {
        t: [program.variable(score) for score in parts.label_scores[0, t]] for t in dependents
    }
    for token in dependents:
        program.equal(labels[token], [arcs[token]])
        program.at_most([arcs[token]], [head])
    program.at_most([head], arcs.values())
    for label in np.flatnonzero(parts.deterministic):
        program.at_most([labels[token][label] for token in dependents], slack=1)
    return arcs


def best_frame(parts, integral=True):
    program = Program()
    frames = [program.variable(score) for score in parts.frame_scores]
    program.equal(frames, slack=1)
    arguments = {key: program.variable(s) for key, s in np.ndenumerate(parts.argument_scores)}
    rows, roles = cross_rows(parts), range(len(parts.role_frames))
    for token, frame in product(range(parts.length), range(len(frames))):
        own = np.flatnonzero(parts.role_frames == frame)
        program.at_most(
            [arguments[s, r] for s, t in rows if t == token for r in own], [frames[frame]]
        )
    arcs = add_arcs(program, parts.arcs)
    for (span, token), row in rows.items():
        for role in roles if token in arcs else ():
            both = program.variable(parts.cross_scores[row, role])
            program.at_most([both], [arguments[span, role]])
            program.at_most([both], [arcs[token]])
            program.at_most([arguments[span, role], arcs[token]], [both], slack=1)
    return program.maximum(integral)

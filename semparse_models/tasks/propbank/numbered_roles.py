"""Two rules of PropBank's annotation, which the scores of single arguments cannot express.

A proposition has only the numbered roles that its roleset defines, and it has each at most once.
A second piece of an argument is a `C-` role, and a relative pronoun is an `R-` role.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from semparse_models.decoders.decoder import Decoder
from semparse_models.structures.parts import Floats, FrameParts, FrameSolution, Indices
from semparse_models.structures.rolesets import Rolesets, numbered_role

#: What an argument loses if its roleset does not define its role. It is a cost and not a ban,
#: because the roleset may be the mistake, and a clear argument should survive that.
UNDEFINED_ROLE_COST = 4.0


class NumberedRoles:
    """`roles` names the axis of roles in the parts that are decoded."""

    def __init__(self, roles: Sequence[str], rolesets: Rolesets, decoder: Decoder) -> None:
        self._rolesets, self._decoder = rolesets, decoder
        self._numbered = [numbered_role(role) for role in roles]
        self._is_unique = np.array([role == numbered_role(role) for role in roles])
        self._costs: dict[frozenset[str], Floats] = {}

    def costs(self, roleset_name: str) -> Floats:
        """(roles,): `UNDEFINED_ROLE_COST` for each numbered role that the roleset lacks, else 0.

        If the frame files list no roles for the roleset, then none is known to be lacking.
        """
        defined = self._rolesets[roleset_name].roles if roleset_name in self._rolesets else {}
        if (key := frozenset(defined)) not in self._costs:
            is_undefined = [bool(key and role and role not in key) for role in self._numbered]
            self._costs[key] = UNDEFINED_ROLE_COST * np.array(is_undefined, np.float32)
        return self._costs[key]

    def decode(self, batch: Sequence[FrameParts]) -> list[FrameSolution]:
        """An answer that had to give up a repeated role is not proven to be the best."""
        return list(map(self._without_repeats, batch, self._decoder.frames(batch)))

    def _without_repeats(self, parts: FrameParts, solution: FrameSolution) -> FrameSolution:
        """A repeated role goes to the span that leaves the best parse. The others choose again."""
        while len(rivals := self._rivals(solution)):
            options = [_with_role_reserved(parts, span, role) for span, role in rivals]
            decoded = zip(options, self._decoder.frames(options), strict=True)
            parts, solution = max(decoded, key=lambda option: option[1].score)
            solution = replace(solution, exact=False)
        return solution

    def _rivals(self, solution: FrameSolution) -> Indices:
        """The arguments that share the first numbered role that is repeated, if any is."""
        roles = solution.arguments[:, 1]
        if len(set(roles.tolist())) == len(roles):
            return solution.arguments[:0]
        counts = np.bincount(roles, minlength=len(self._is_unique))
        repeated = np.flatnonzero(self._is_unique & (counts > 1))
        return solution.arguments[np.isin(roles, repeated[:1])]


def _with_role_reserved(parts: FrameParts, span: int, role: int) -> FrameParts:
    """The same problem, in which no other span can have this role."""
    scores = parts.argument_scores.copy()
    scores[np.arange(len(scores)) != span, role] = -np.inf
    return replace(parts, argument_scores=scores)

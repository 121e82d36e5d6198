"""Converts between arguments and a decoder's solutions, which hold only indices.

`role_names` has the name of each row of the scorer's table of roles.
"""

from collections.abc import Sequence

import numpy as np

from semparse_models.structures import Argument, Frame
from semparse_models.structures.parts import FrameSolution
from semparse_models.tasks.roles.scores import Candidates, reachable


def gold_solution(
    frame: Frame, candidates: Candidates, role_names: Sequence[str], sense: int = 0
) -> FrameSolution:
    """`sense` indexes the candidate frames. Arguments that no decoder could choose are left out."""
    of_sense = np.flatnonzero(candidates.role_frames == sense)
    columns = {role_names[candidates.roles[column]]: column for column in of_sense}
    known = (argument for argument in frame.arguments if argument.role in columns)
    arguments = [(span, columns[role]) for span, role in reachable(known, candidates.spans).items()]
    return FrameSolution(sense, np.array(arguments, np.int64).reshape(-1, 2))


def arguments_of(
    solution: FrameSolution, candidates: Candidates, role_names: Sequence[str]
) -> tuple[Argument, ...]:
    return tuple(
        Argument(role_names[candidates.roles[column]], *candidates.spans[span].tolist())
        for span, column in solution.arguments.tolist()
    )

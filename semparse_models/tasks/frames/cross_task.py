"""The frames task's link to the graph task whose arcs are latent in a frame's parse."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np
from allennlp.common.checks import ConfigurationError

from semparse_models.compat.workers import gathered
from semparse_models.structures import Arc
from semparse_models.structures.parts import FrameSolution, Indices
from semparse_models.tasks.frames.joint_scores import JointScores
from semparse_models.tasks.graphs.task import GraphTask
from semparse_models.tasks.roles.scores import FrameScores
from semparse_models.tasks.task import Task


@dataclass
class CrossTaskParts:
    """`penalty` is the λ of equation 14. Parts that score within `threshold` of zero are dropped.

    This is no `nn.Module`, or torch would count the graph task's weights among the frames task's.
    """

    graphs: GraphTask
    penalty: float
    threshold: float
    #: How many parts were kept, and how many there were, since the metrics were last taken.
    _counts: Indices = field(default_factory=lambda: np.zeros(2, np.int64))

    @classmethod
    def over(cls, graphs: Task | None, penalty: float, threshold: float) -> Self:
        if not isinstance(graphs, GraphTask):
            raise ConfigurationError("model.frames.cross_task needs the task model.dm")
        return cls(graphs, penalty, threshold)

    def latent_arcs(self, head: int, solution: FrameSolution) -> tuple[Arc, ...]:
        return tuple(self.graphs.arcs_from(head, solution.labels))

    def count(self, scores: FrameScores) -> None:
        if isinstance(scores, JointScores):
            self._counts += scores.cross_counts

    def take_metrics(self) -> dict[str, float]:
        """Those of all workers. The count then starts again."""
        kept, total = np.sum(gathered(self._counts), axis=0)
        self._counts = np.zeros(2, np.int64)
        return {"cross_kept_share": float(kept / total)} if total else {}

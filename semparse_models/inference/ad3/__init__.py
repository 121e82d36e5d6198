"""AD³ (Martins et al., 2011): the best assignment of binary variables under a graph of factors.

It knows nothing of language. Build a `FactorGraph`, and `solve` it.
"""

from semparse_models.inference.ad3.active_set import ORACLE
from semparse_models.inference.ad3.factors import Kind
from semparse_models.inference.ad3.graph import FactorGraph
from semparse_models.inference.ad3.solver import Answer, Settings, Status, solve

__all__ = ["ORACLE", "Answer", "FactorGraph", "Kind", "Settings", "Status", "solve"]

"""Solves factor graphs with the C++ `ad3` package. decoding.py runs this in its environment."""

import pickle
import sys
import time
from typing import Any

from ad3 import PFactorGraph

KINDS = ["XOR", "ATMOSTONE", "OR", "XOROUT", "OROUT"]


def solve(
    scores: Any, kinds: Any, starts: Any, members: Any, negated: Any, pair_scores: Any
) -> tuple[float, list[float], float]:
    """The seconds that solving took, without building the graph; the posteriors; and the bound."""
    graph = PFactorGraph()
    variables = [graph.create_binary_variable() for _ in scores]
    for variable, score in zip(variables, scores, strict=True):
        variable.set_log_potential(score)
    for factor, kind in enumerate(kinds):
        links = slice(starts[factor], starts[factor + 1])
        linked = [variables[member] for member in members[links]]
        if kind < len(KINDS):
            graph.create_factor_logic(KINDS[kind], linked, negated[links])
        else:
            graph.create_factor_pair(linked, pair_scores[factor])
    graph.set_verbosity(0)
    graph.set_eta_ad3(0.05)
    graph.adapt_eta_ad3(True)
    graph.set_max_iterations_ad3(500)
    graph.set_residual_threshold_ad3(1e-3)
    start = time.perf_counter()
    bound, posteriors, _, _ = graph.solve_lp_map_ad3()
    return time.perf_counter() - start, list(posteriors), bound


if __name__ == "__main__":
    graphs = pickle.load(sys.stdin.buffer)
    pickle.dump([solve(*graph) for graph in graphs], sys.stdout.buffer)

"""A kernel gives the same answers as plain Python, in which a first short text is parsed."""

import os
import subprocess
import sys

import numpy as np
import pytest

from semparse_models.inference import interpreting
from semparse_models.inference.arcs import decode_arcs
from semparse_models.inference.constituents import decode_constituents
from semparse_models.inference.joint import decode_frames
from semparse_models.inference.marginals import chosen_marginals, frame_marginals
from semparse_models.structures.parts import TreeParts, all_spans
from tests.inference.problems import arc_problem, frame_problem, scores
from tests.support import ROOT


def all_answers(seed):
    random = np.random.default_rng(seed)
    frames = [frame_problem(random, length, [2, 0, 3], length % 4, 3) for length in range(1, 8)]
    graphs = [arc_problem(random, length, 3) for length in range(1, 6)]
    trees = [TreeParts(n, scores(random, len(all_spans(n)), 2, mean=-1)) for n in range(1, 8)]
    parses = decode_frames(frames)
    solutions = [*parses, *decode_arcs(graphs), *decode_constituents(trees)]
    return [
        *(value for solution in solutions for value in vars(solution).values()),
        *chosen_marginals(frames, parses, scale=3),
        *(marginals.parts.argument_scores for marginals in frame_marginals(frames)),
    ]


@pytest.mark.parametrize("seed", range(3))
def test_interpreted_kernels_agree_with_compiled_ones(monkeypatch, seed):
    monkeypatch.setattr(interpreting, "is_compiled", lambda _: False)
    monkeypatch.setattr(interpreting, "_seconds_left", 1000.0)
    interpreted = all_answers(seed)
    assert interpreting._seconds_left < 1000
    interpreting.stop_interpreting()
    for found, expected in zip(interpreted, all_answers(seed), strict=True):
        np.testing.assert_allclose(np.double(found), np.double(expected), rtol=1e-5, atol=1e-7)


def test_a_first_short_text_compiles_no_decoder(tmp_path):
    text = "Kim did not sell the car to Lee. She gave it away."
    program = f"import predictors; print(len(list(predictors.load().events([{text!r}]))))"
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    printed = subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, env=environment)
    compiled = {path.name.partition(".")[0] for path in tmp_path.rglob("*.nbi")}
    assert int(printed) == 2 and compiled <= {"activations", "attention", "int8"}

"""What the benchmarks of parsing speed share: the lines that they time, and a warm start."""

from collections.abc import Sequence
from pathlib import Path

from more_itertools import consume

from predictors.joint_parser import JointPredictor
from semparse_models.files import read_lines
from semparse_models.inference.interpreting import stop_interpreting


def sentences_in(path: Path) -> list[str]:
    """The file has a sentence on each line."""
    return [line for _, line in read_lines(path) if line.strip()]


def even_sample(lines: Sequence[str], count: int) -> Sequence[str]:
    """At most `count` lines, spread over the whole text."""
    step = max(len(lines) // count, 1)
    return lines[::step][:count]


def warm_up(predictor: JointPredictor) -> None:
    """Parses one sentence, so that no timing includes the loading of the compiled kernels."""
    stop_interpreting()
    consume(predictor.pipe(["She sold the boat that he bought."]))

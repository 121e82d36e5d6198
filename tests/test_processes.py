"""Parsing in forked processes."""

import os
import signal
import subprocess
import sys

import psutil
import pytest

from predictors.processes import CAN_FORK, ParsingProcesses
from semparse_models.errors import InputError
from tests.support import ROOT, assert_same

pytestmark = pytest.mark.skipif(not CAN_FORK, reason="only Linux forks")


def test_a_stream_is_the_same_from_several_processes(predictor, monkeypatch):
    inputs = [{"text": f"Kim sold {n} boats to Lee. Ana ate."} for n in range(40)]
    inputs[7], inputs[20], inputs[30] = {"text": ""}, {"txet": "?"}, {"tokens": ["go"] * 260}
    expected = list(map(predictor.to_json, predictor.stream(inputs, 6)))
    monkeypatch.setattr(predictor._model, "useful_processes", lambda: 2)
    before = set(psutil.Process().children())
    answers = predictor.stream(inputs, 6, may_fork=True)
    first = next(answers)
    assert len(set(psutil.Process().children()) - before) == 2
    assert_same(list(map(predictor.to_json, [first, *answers])), expected)
    assert set(psutil.Process().children()) <= before


def test_one_batch_starts_no_process():
    with ParsingProcesses(lambda _: [os.getpid()], 2) as processes:
        assert list(processes.map([["a"]])) == [[os.getpid()]]
        assert [os.getpid()] not in processes.map([["a"], ["b"]])


def test_a_childs_error_or_death_is_reported():
    def parse(batch):
        if batch == ["bad"]:
            raise InputError("it is bad")
        if batch == ["fatal"]:
            os.kill(os.getpid(), signal.SIGKILL)
        return batch

    with pytest.raises(InputError, match="it is bad"), ParsingProcesses(parse, 2) as processes:
        list(processes.map([["a"], ["bad"]]))
    with pytest.raises(OSError, match="has been killed"), ParsingProcesses(parse, 2) as processes:
        list(processes.map([["a"], ["fatal"]]))


def test_no_child_outlives_a_parent_that_is_killed():
    """The children hold the parent's output open, so it ends only when they have."""
    script = (
        "import os; from predictors.processes import ParsingProcesses; "
        "processes = ParsingProcesses(list, 2); print(*processes.map(['a', 'b']), flush=True); "
        "os.kill(os.getpid(), 9)"
    )
    run = subprocess.run(
        [sys.executable, "-c", script], stdout=subprocess.PIPE, cwd=ROOT, timeout=120
    )
    assert (run.returncode, run.stdout) == (-signal.SIGKILL, b"['a'] ['b']\n")

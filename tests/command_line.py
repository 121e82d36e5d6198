"""Runs `allennlp` in a process of its own, forked from one that has done the slow imports."""

import json
import multiprocessing
import os
import shlex
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from semparse_cli.main import main

_FORKED, _SPAWNED = map(multiprocessing.get_context, ("forkserver", "spawn"))
_FORKED.set_forkserver_preload(["tests.preload"])


class Result(NamedTuple):
    status: int
    out: str
    err: str

    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)

    def refusal(self):
        """The one message with which a user's mistake ends."""
        assert self.status == 2, self.err
        assert "Traceback" not in self.err
        return self.err[self.err.index("allennlp: error: ") :]


def _run(arguments, environment, cwd, streams):
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    for number, path in enumerate(streams):
        os.dup2(os.open(path, os.O_RDWR), number)
    sys.stdin = open(0)  # noqa: SIM115
    sys.argv = ["allennlp", *arguments]
    multiprocessing.set_start_method("fork", force=True)
    sys.exit(main())


@contextmanager
def started(*arguments, stdin="", env=None, cwd=None, gpu=False):
    """The process, and the files of its output and its log.

    An argument that is a dictionary is given as JSON. In `env`, `None` unsets a variable.
    The slow imports start CUDA, which does not survive a fork. So a forked command sees no GPU, and
    one with `gpu` is started afresh.
    """
    context, devices = (_SPAWNED, {}) if gpu else (_FORKED, {"CUDA_VISIBLE_DEVICES": ""})
    words = [json.dumps(a, default=str) if isinstance(a, dict) else str(a) for a in arguments]
    environment = {
        k: str(v) for k, v in (os.environ | devices | (env or {})).items() if v is not None
    }
    with TemporaryDirectory() as folder:
        streams = [Path(folder, name) for name in ("in", "out", "err")]
        for path, content in zip(streams, (stdin, "", ""), strict=True):
            path.write_text(content, "utf-8")
        process = context.Process(target=_run, args=(words, environment, cwd or folder, streams))
        process.start()
        yield process, *streams[1:]


def allennlp(*arguments, **options):
    with started(*arguments, **options) as (process, *streams):
        process.join()
        return Result(process.exitcode, *(path.read_text("utf-8") for path in streams))


def shell(script, cwd):
    """What the last line of a doc's example prints. `allennlp` may start a line, or a pipeline."""
    for line in script.replace("\\\n", "").splitlines():
        words, printed = shlex.split(line), None
        if "allennlp" in words:
            start, end = words.index("allennlp"), [*words, "|"].index("|")
            env = dict(word.split("=") for word in words[:start])
            result = allennlp(*words[start + 1 : end], env=env, cwd=cwd)
            assert result.status == 0, result.err
            printed, line = result.out, line.partition(" | ")[2] if words[end:] else ""
        if line:
            options = {"cwd": cwd, "input": printed, "encoding": "utf-8"}
            printed = subprocess.check_output(line, shell=True, **options)
    return printed

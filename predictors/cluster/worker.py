"""What runs on a worker."""

import ctypes
import io
import os
import platform
import threading
from functools import lru_cache
from typing import Any, NamedTuple

from distributed import get_worker

from predictors.cluster.shards import Shard
from predictors.files.job import Job
from predictors.loading import open_for_whole_process
from semparse_models.files import text_stream

#: A worker may have several threads, and they share its model.
_LOCK = threading.Lock()
#: The parameters of glibc's `mallopt`.
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


class Settings(NamedTuple):
    """`digest` tells a new archive at an old path. With no `threads`, a worker chooses."""

    archive: str
    digest: str
    overrides: str
    devices: tuple[int, ...]
    batch_size: int
    threads: str | None
    #: The plugins of `--include-package`.
    packages: tuple[str, ...] = ()


def _own_threads() -> str:
    """As many as Dask gave the worker. Dask sets `OMP_NUM_THREADS` to 1 unless the user has."""
    threads = os.environ.get("OMP_NUM_THREADS", "1")
    return str(get_worker().state.nthreads) if threads == "1" else threads


def _keep_freed_memory() -> None:
    """Dask has each freed tensor go back to the system, at a fifth of a worker's time."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_TRIM_THRESHOLD, 2**28)
        mallopt(_M_MMAP_THRESHOLD, 2**25)


@lru_cache(maxsize=1)
def _predictor(settings: Settings, only_analyses: bool) -> Any:
    threads = settings.threads or _own_threads()
    os.environ["OMP_NUM_THREADS"] = os.environ["MKL_NUM_THREADS"] = threads
    _keep_freed_memory()
    name = get_worker().name
    turn = name if isinstance(name, int) else 0  # Local workers are named by number.
    device = settings.devices[turn % len(settings.devices)]
    return open_for_whole_process(
        settings.archive, device, settings.overrides, settings.packages, only_analyses
    )


def sees_documents(job: Job, settings: Settings) -> bool:
    with _LOCK:
        predictor = _predictor(settings, job.only_analyses)
        return bool(predictor.document_tasks(job.writer.selection(predictor)))


def parse_shard(shard: Shard, settings: Settings) -> tuple[str, bytes, list[str]]:
    """Its name, the content of its file, and a line for each bad input."""
    content, failures = io.BytesIO(), list[str]()
    with _LOCK, text_stream(content) as stream:
        predictor = _predictor(settings, shard.job.only_analyses)
        answers = shard.job.answers(predictor, shard.inputs, settings.batch_size)
        shard.job.write(predictor, answers, stream, failures.append)
        stream.flush()
        return shard.name, content.getvalue(), failures

"""Where the jobs' processes run: on this machine, or on the workers of a Dask cluster."""

import logging
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
from functools import partial
from importlib.util import find_spec
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from typing import Any, Protocol

import torch

from semparse_experiments.sweeps import jobs
from semparse_experiments.sweeps.jobs import Job
from semparse_models.errors import InputError

logger = logging.getLogger(__name__)


class Pool(Protocol):
    def has_room(self) -> bool: ...

    def start(self, job: Job) -> None: ...

    def next_finished(self) -> tuple[Job, int]:
        """Waits for a job to end, and gives it with the exit status of its process."""

    def close(self) -> None: ...


def _work_locally(job: Job, device: int, workers: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The command passes Ctrl-C on, as SIGTERM.
    if workers > 1:
        # Several progress bars would garble the terminal. Each run has its `out.log`.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())
        if "OMP_NUM_THREADS" not in os.environ:
            torch.set_num_threads(max(torch.get_num_threads() // workers, 1))
    job.main(device)


class LocalPool:
    """It runs `workers` jobs at a time, which share the cores and take the `devices` in turn."""

    def __init__(self, workers: int, devices: tuple[int, ...]) -> None:
        self._workers = workers
        self._free_devices = [devices[turn % len(devices)] for turn in range(workers)]
        self._running: dict[Any, tuple[BaseProcess, Job, int]] = {}
        # A forked process cannot use CUDA once its parent has looked at a GPU.
        self._context: Any = multiprocessing.get_context(
            "spawn" if torch.cuda.device_count() else None
        )

    def has_room(self) -> bool:
        return bool(self._free_devices)

    def start(self, job: Job) -> None:
        device = self._free_devices.pop(0)
        process = self._context.Process(target=_work_locally, args=(job, device, self._workers))
        process.start()
        self._running[process.sentinel] = process, job, device

    def next_finished(self) -> tuple[Job, int]:
        process, job, device = self._running.pop(wait(list(self._running))[0])
        process.join()
        self._free_devices.append(device)
        return job, process.exitcode or 0

    def close(self) -> None:
        for process, _, _ in self._running.values():
            process.terminate()
        for process, _, _ in self._running.values():
            process.join()


def _work_on_cluster(pickled_job: bytes, working_folder: str) -> int:
    """Dask's workers are daemons, for which `multiprocessing` starts no process."""
    command = [sys.executable, "-m", jobs.__name__]
    return subprocess.run(command, input=pickled_job, cwd=working_folder).returncode


class DaskPool:
    """Each thread of a worker runs one job, in this command's working folder."""

    def __init__(self, address: str, device: int) -> None:
        if not find_spec("distributed"):
            raise InputError("a cluster needs Dask; pip install 'semparse-models[cluster]'")
        from distributed import Client, as_completed

        try:
            self._client: Any = Client(address, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"cannot reach a Dask scheduler at {address} ({error})") from None
        if not self._client.nthreads():
            logger.info("Waiting for the cluster's first worker.")
        self._device = device
        self._futures: Any = as_completed(loop=self._client.loop)
        self._jobs: dict[Any, Job] = {}

    def has_room(self) -> bool:
        return True  # The scheduler has a queue of its own.

    def start(self, job: Job) -> None:
        work = partial(_work_on_cluster, pickle.dumps((job, self._device)), os.getcwd())
        future = self._client.submit(work, pure=False)
        self._futures.add(future)
        self._jobs[future] = job

    def next_finished(self) -> tuple[Job, int]:
        from distributed import KilledWorker
        from distributed.client import FutureCancelledError

        future = next(self._futures)
        job = self._jobs.pop(future)
        try:
            return job, future.result()
        except KilledWorker:
            job.error_file.write_text("its workers keep dying, perhaps for lack of memory")
            return job, 1
        except FutureCancelledError:
            raise ConnectionError("the scheduler has gone; the same command goes on") from None

    def close(self) -> None:
        self._client.close()

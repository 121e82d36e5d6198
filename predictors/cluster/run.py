"""Hands out the missing shards, a few at a time. Only this process reads and writes files."""

import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from itertools import chain, islice
from typing import Any, NamedTuple

from tqdm import tqdm

from predictors.cluster.shards import Shard, Shards
from predictors.cluster.worker import Settings, parse_shard, sees_documents
from predictors.files.job import Job
from semparse_models.archives.names import SHIPPED_NAMES, find_archive, is_remote
from semparse_models.errors import InputError
from semparse_models.files import locked_folder

logger = logging.getLogger(__name__)

_RERUN = "the same command goes on from the finished shards"


class Cluster(NamedTuple):
    """A Dask scheduler's `address`, or else how many `workers` to start on this machine."""

    address: str | None
    workers: int | None
    #: The workers take these GPUs in turn. -1 is the CPU.
    devices: tuple[int, ...]


def _connect(cluster: Cluster, stack: ExitStack) -> Any:
    import dask
    from distributed import Client, LocalCluster

    address = cluster.address
    if address is None:
        stack.enter_context(dask.config.set({"distributed.worker.profile.enabled": False}))
        options = {"dashboard_address": "127.0.0.1:0", "dashboard": False}
        local = LocalCluster(
            n_workers=cluster.workers,
            threads_per_worker=1,
            memory_limit=0,  # It is all the model's, so pausing or spilling gains nothing.
            host="127.0.0.1",
            scheduler_port=0,
            scheduler_kwargs=options,
            silence_logs=logging.CRITICAL,
        )
        address = stack.enter_context(local)
    try:
        return stack.enter_context(Client(address, set_as_default=False))
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address} ({error})") from None


def _threads_for_each_worker(cluster: Cluster) -> str | None:
    """Local workers share the cores. Those of another cluster have been given theirs."""
    from dask.system import CPU_COUNT

    if not cluster.workers:
        return None
    return os.environ.get("OMP_NUM_THREADS", str(max(CPU_COUNT // cluster.workers, 1)))


@contextmanager
def _explaining_losses() -> Iterator[None]:
    from distributed import KilledWorker
    from distributed.client import FutureCancelledError

    try:
        yield
    except KilledWorker:
        problem = "workers keep dying, perhaps for lack of memory"
        raise ChildProcessError(f"{problem}; {_RERUN}") from None
    except FutureCancelledError:
        raise ConnectionError(f"the scheduler has gone; {_RERUN}") from None


def _parse_all(client: Any, settings: Settings, shards: Shards, waiting: Iterator[Shard]) -> None:
    from distributed import as_completed

    running = as_completed(loop=client.loop)

    def top_up() -> None:
        room = 2 * max(len(client.nthreads()), 1) - running.count()
        for shard in islice(waiting, max(room, 0)):
            # In a partial, Dask does not search the user's data for tasks of its own.
            running.add(client.submit(partial(parse_shard, shard, settings), pure=False))

    if not client.nthreads():
        logger.info("Waiting for the cluster's first worker.")
    top_up()
    with _explaining_losses():
        for future in tqdm(running, unit=" shards", disable=None, leave=False):
            shards.keep(*future.result())
            top_up()


def parse_in_shards(
    shards: Shards,
    cluster: Cluster,
    archive: str,
    overrides: str,
    batch_size: int,
    packages: Sequence[str] = (),
) -> int:
    """Returns how many inputs were bad. No worker starts if no shard is missing."""
    if archive not in SHIPPED_NAMES and not is_remote(archive):
        archive = str(find_archive(archive).absolute())
    threads = _threads_for_each_worker(cluster)
    settings = Settings(
        archive, shards.model_digest, overrides, cluster.devices, batch_size, threads, (*packages,)
    )
    with locked_folder(shards.folder), ExitStack() as stack:
        client = cache(partial(_connect, cluster, stack))

        def ask_a_worker(job: Job) -> bool:
            with _explaining_losses():
                question = partial(sees_documents, job, settings)
                return bool(client().submit(question, pure=False).result())

        shards.begin()
        waiting = shards.missing(ask_a_worker)
        if first := list(islice(waiting, 1)):
            _parse_all(client(), settings, shards, chain(first, waiting))
        failures = shards.finish()
    logger.info("%s has every shard.", shards.folder)
    return failures

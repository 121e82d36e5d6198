"""Hands out the missing shards, a few at a time. Only this process reads and writes files."""

import argparse
import logging
import os
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from importlib.util import find_spec
from itertools import chain, islice
from typing import Any

from tqdm import tqdm

from predictors.cluster.shards import Shard, Shards
from predictors.job import BATCH_SIZE
from semparse_cli.output import end_with_failures
from semparse_models.archives.format import SHIPPED, find_archive
from semparse_models.errors import InputError
from semparse_models.files import claimed

logger = logging.getLogger(__name__)

_RERUN = "the same command goes on from the finished shards"
_LOCAL = {
    "distributed.worker.profile.enabled": False,
    # Dask has each freed tensor go back to the system, at a fifth of a worker's time.
    "distributed.nanny.pre-spawn-environ.MALLOC_TRIM_THRESHOLD_": 2**28,
    "distributed.nanny.pre-spawn-environ.MALLOC_MMAP_THRESHOLD_": 2**25,
}


def _devices(args: argparse.Namespace) -> tuple[int, ...]:
    if not args.gpus:
        return (args.cuda_device,)
    try:
        return tuple(map(int, args.gpus.split(",")))
    except ValueError:
        raise InputError(f"--gpus takes numbers, as in 0,1, not {args.gpus!r}") from None


def _connect(args: argparse.Namespace, stack: ExitStack) -> Any:
    import dask
    from distributed import Client, LocalCluster

    address = args.cluster
    if address is None:
        stack.enter_context(dask.config.set(_LOCAL))
        options = {"dashboard_address": "127.0.0.1:0", "dashboard": False}
        cluster = LocalCluster(
            n_workers=args.workers,
            threads_per_worker=1,
            memory_limit=0,  # It is all the model's, so pausing or spilling gains nothing.
            host="127.0.0.1",
            scheduler_port=0,
            scheduler_kwargs=options,
            silence_logs=logging.CRITICAL,
        )
        address = stack.enter_context(cluster)
    try:
        return stack.enter_context(Client(address, set_as_default=False))
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address} ({error})") from None


def _run(
    args: argparse.Namespace, shards: Shards, waiting: Iterator[Shard], stack: ExitStack
) -> None:
    from dask.system import CPU_COUNT
    from distributed import KilledWorker, as_completed
    from distributed.client import FutureCancelledError

    from predictors.cluster.worker import Settings, parse_shard

    archive = args.model if args.model == SHIPPED else str(find_archive(args.model).absolute())
    share = args.workers and str(max(CPU_COUNT // args.workers, 1))
    threads = share and os.environ.get("OMP_NUM_THREADS", share)
    options = args.overrides, _devices(args), args.batch_size or BATCH_SIZE, threads
    settings, client = Settings(archive, shards.model, *options), _connect(args, stack)
    running = as_completed(loop=client.loop)

    def top_up() -> None:
        room = 2 * max(len(client.nthreads()), 1) - running.count()
        for shard in islice(waiting, max(room, 0)):
            # In a partial, Dask does not search the user's data for tasks of its own.
            running.add(client.submit(partial(parse_shard, shard, settings), pure=False))

    if not client.nthreads():
        logger.info("Waiting for the cluster's first worker.")
    top_up()
    try:
        for future in tqdm(running, unit=" shards", disable=None, leave=False):
            shards.keep(*future.result())
            top_up()
    except KilledWorker:
        raise ChildProcessError(
            f"workers keep dying, perhaps for lack of memory; {_RERUN}"
        ) from None
    except FutureCancelledError:
        raise ConnectionError(f"the scheduler has gone; {_RERUN}") from None


def parse_in_shards(args: argparse.Namespace) -> None:
    if not find_spec("distributed"):
        raise InputError("many processes need Dask; pip install 'semparse-models[cluster]'")
    shards = Shards(args)
    with claimed(shards.folder), ExitStack() as stack:
        shards.begin()
        waiting = shards.missing()
        if first := list(islice(waiting, 1)):
            _run(args, shards, chain(first, waiting), stack)
        failures = shards.finish()
    logger.info("%s has every shard.", shards.folder)
    end_with_failures(args.file, failures)

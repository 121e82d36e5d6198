"""Reads a corpus, in this process or in several worker processes.

The workers of AllenNLP's own loader share a queue, which waits for ever if one of them is killed.
Here each has a pipe to itself, so that its death is seen as the end of that pipe.
"""

import multiprocessing
import pickle
import signal
import threading
import traceback
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from typing import cast

from allennlp.common.tqdm import Tqdm
from allennlp.data import DatasetReader, Instance
from allennlp.data.data_loaders import WorkerError
from allennlp.data.dataset_readers import WorkerInfo
from more_itertools import chunked, consume

_INSTANCES_PER_MESSAGE = 100


@dataclass
class _Instances:
    """The next instances of a worker's share."""

    instances: list[Instance]


class _Finished:
    """The worker has sent its whole share."""


@dataclass
class _Failed:
    """The worker's error, as text, because not every exception can be pickled."""

    error: str
    traceback: str


def _messages(reader: DatasetReader, path: str) -> Iterator[bytes]:
    """What a worker sends, pickled. The last message is `_Finished` or `_Failed`.

    A pipe's own pickler would put tensors in shared memory, which needs their sender alive.
    """
    try:
        for instances in chunked(reader.read(path), _INSTANCES_PER_MESSAGE):
            yield pickle.dumps(_Instances(instances))
        yield pickle.dumps(_Finished())
    except Exception as error:
        yield pickle.dumps(_Failed(repr(error), traceback.format_exc()))


def _send_share(
    reader: DatasetReader, path: str, share: WorkerInfo, receiver: Connection, sender: Connection
) -> None:
    """A worker's job. It prints nothing, whether reading succeeds, fails or is stopped."""
    # The command's handlers of these signals raise exceptions, which would print tracebacks.
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent gets it too, and ends this process.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    Tqdm.set_lock(threading.RLock())  # It must not be ended while it holds the parent's lock.
    receiver.close()  # So the pipe breaks if the parent dies.
    reader._set_worker_info(share)
    with suppress(BrokenPipeError):
        for message in _messages(reader, path):
            sender.send_bytes(message)


def _start_worker(
    reader: DatasetReader, path: str, share: WorkerInfo, cleanup: ExitStack
) -> Connection:
    receiver, sender = multiprocessing.Pipe(duplex=False)
    cleanup.enter_context(receiver)
    worker = multiprocessing.get_context("fork").Process(
        target=_send_share, args=(reader, path, share, receiver, sender), daemon=True
    )
    with sender:
        worker.start()
    cleanup.callback(worker.join)
    cleanup.callback(worker.kill)
    return receiver


def _receive(receiver: Connection, path: str) -> _Instances | _Finished | _Failed:
    try:
        pickled = receiver.recv_bytes()
    except (EOFError, OSError):  # The pipe ended between two messages, or within one.
        remedy = "if memory ran out, lower data_loader.num_workers"
        raise ChildProcessError(f"a worker died while reading {path}; {remedy}") from None
    return pickle.loads(pickled)


def _read_in_workers(reader: DatasetReader, path: str, workers: int) -> list[Instance]:
    instances: list[Instance] = []
    with ExitStack() as cleanup:
        unfinished = [
            _start_worker(reader, path, WorkerInfo(workers, index), cleanup)
            for index in range(workers)
        ]
        while unfinished:
            for receiver in cast(list[Connection], wait(unfinished)):
                match _receive(receiver, path):
                    case _Instances(received):
                        instances += received
                    case _Finished():
                        unfinished.remove(receiver)
                    case _Failed() as failure:
                        raise WorkerError(failure.error, failure.traceback)
    return instances


def read_instances(reader: DatasetReader, path: str, workers: int) -> list[Instance]:
    """With workers, the instances come in no fixed order."""
    try:
        instances = _read_in_workers(reader, path, workers) if workers else list(reader.read(path))
    except WorkerError:  # It holds only a traceback's text. Reading here raises the cause.
        consume(reader.read(path))
        raise
    for instance in instances:
        reader.apply_token_indexers(instance)
    return instances

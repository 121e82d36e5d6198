"""Reads a corpus, in this process or in several worker processes."""

import multiprocessing
import signal
from multiprocessing.process import BaseProcess
from typing import Any

from allennlp.common.tqdm import Tqdm
from allennlp.data import DatasetReader, Instance
from allennlp.data.data_loaders import MultiProcessDataLoader, WorkerError
from more_itertools import consume
from overrides import overrides


class _LoaderWithQuietWorkers(MultiProcessDataLoader):
    """Its workers end at once and print nothing, whether reading succeeds, fails or is stopped.

    AllenNLP's own inherit the command's signal handlers, which raise exceptions. So each prints a
    traceback when the user interrupts it, or when the loader terminates it after an error.
    """

    @overrides(check_signature=False)
    def _instance_worker(self, *arguments: Any) -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent gets it too, and ends this one.
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        super()._instance_worker(*arguments)

    @overrides(check_signature=False)
    def _join_workers(self, workers: list[BaseProcess], *_channels: Any) -> None:
        """Every instance has arrived or reading has failed, so no worker has more to give."""
        for worker in workers:
            worker.kill()
            worker.join()
        Tqdm.set_lock(multiprocessing.RLock())  # A worker may have died holding the old one.


def read_instances(reader: DatasetReader, path: str, workers: int) -> list[Instance]:
    """With workers, the instances come in no fixed order."""
    try:
        loader = _LoaderWithQuietWorkers(
            reader, path, batch_size=1, num_workers=workers, quiet=True
        )
        return list(loader.iter_instances())
    except WorkerError:  # It holds only a traceback's text. Reading here raises the cause.
        consume(reader.read(path))
        raise

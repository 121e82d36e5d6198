import multiprocessing
import os
import signal
import time

import pytest
from allennlp.common.tqdm import Tqdm

from dataset_readers.readers import TreebankReader
from semparse_models.errors import InputError
from semparse_models.training.reading import read_instances
from tests.support import save

TREES = "(S (NN a))\n(S (NN b))\n"


class ReaderWithSlowParent(TreebankReader):
    def apply_token_indexers(self, instance):
        time.sleep(0.3)  # Meanwhile the workers finish, and wait for their queue to be emptied.


class InterruptedReader(TreebankReader):
    def documents(self, source, report):
        if self.get_worker_info():
            try:
                os.kill(os.getpid(), signal.SIGINT)
            except KeyboardInterrupt:
                return
        yield from super().documents(source, report)


class ReaderThatFailsWhileAWorkerDrawsABar(TreebankReader):
    def __init__(self):
        super().__init__()
        self.is_drawing = multiprocessing.Event()

    def documents(self, source, report):
        if (worker := self.get_worker_info()) and worker.id == 1:
            with Tqdm.get_lock():
                self.is_drawing.set()
                time.sleep(60)
        self.is_drawing.wait()
        raise InputError("unreadable")


def test_workers_that_are_waiting_when_an_error_arrives_end_in_silence(tmp_path, capfd, caplog):
    path = save(tmp_path / "broken.mrg", TREES + "(S (NN c)\n")
    earlier_children = set(multiprocessing.active_children())
    with caplog.at_level("WARNING"), pytest.raises(InputError, match=r"broken\.mrg:3: the tree"):
        read_instances(ReaderWithSlowParent(), str(path), workers=2)
    assert (caplog.text, capfd.readouterr().err) == ("", "")
    assert set(multiprocessing.active_children()) <= earlier_children


def test_workers_leave_an_interrupt_to_their_parent(tmp_path):
    path = save(tmp_path / "trees.mrg", TREES)
    assert len(read_instances(InterruptedReader(), str(path), workers=2)) == 2


def test_progress_bars_can_be_drawn_after_a_worker_was_ended_while_drawing_one(tmp_path):
    path = save(tmp_path / "trees.mrg", TREES)
    with pytest.raises(InputError, match="unreadable"):
        read_instances(ReaderThatFailsWhileAWorkerDrawsABar(), str(path), workers=2)
    assert Tqdm.get_lock().acquire(block=False)
    Tqdm.get_lock().release()

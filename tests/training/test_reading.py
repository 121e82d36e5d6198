import multiprocessing
import os
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest
from allennlp.common.tqdm import Tqdm

from dataset_readers.readers import TreebankReader
from semparse_models.errors import InputError
from semparse_models.training.reading import read_instances
from tests.support import save

TREES = "(S (NN a))\n(S (NN b))\n"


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


class ReaderWhoseWorkerDies(TreebankReader):
    def __init__(self, die):
        super().__init__()
        self.die = die

    def documents(self, source, report):
        yield from super().documents(source, report)
        if (worker := self.get_worker_info()) and worker.id == 1:
            self.die()


def kill_this_process():
    os.kill(os.getpid(), signal.SIGKILL)


def test_workers_end_in_silence_when_one_of_them_meets_an_error(tmp_path, capfd, caplog):
    path = save(tmp_path / "broken.mrg", TREES + "(S (NN c)\n" * 3)
    earlier_children = set(multiprocessing.active_children())
    with caplog.at_level("WARNING"), pytest.raises(InputError, match=r"broken\.mrg:3: the tree"):
        read_instances(TreebankReader(), str(path), workers=2)
    assert (caplog.text, capfd.readouterr().err) == ("", "")
    assert set(multiprocessing.active_children()) <= earlier_children


def test_workers_leave_an_interrupt_to_their_parent(tmp_path):
    path = save(tmp_path / "trees.mrg", TREES)
    assert len(read_instances(InterruptedReader(), str(path), workers=2)) == 2


def test_progress_bars_can_be_drawn_after_a_worker_was_ended_while_drawing_one(tmp_path):
    path = save(tmp_path / "trees.mrg", TREES)
    Tqdm.set_lock(multiprocessing.RLock())  # Like tqdm's own, it is shared with forked processes.
    with pytest.raises(InputError, match="unreadable"):
        read_instances(ReaderThatFailsWhileAWorkerDrawsABar(), str(path), workers=2)
    assert Tqdm.get_lock().acquire(block=False)
    Tqdm.get_lock().release()


@pytest.mark.parametrize(
    "die",
    [kill_this_process, lambda: os._exit(1), lambda: os._exit(0)],
    ids=["killed", "failed", "left"],
)
def test_a_worker_that_dies_is_reported_and_the_others_are_ended(tmp_path, die):
    path = save(tmp_path / "trees.mrg", TREES)
    earlier_children = set(multiprocessing.active_children())
    with pytest.raises(ChildProcessError, match=r"a worker died while reading .*trees\.mrg"):
        read_instances(ReaderWhoseWorkerDies(die), str(path), workers=2)
    assert set(multiprocessing.active_children()) <= earlier_children


class SlowToArrive:
    """Unpickling it keeps the parent busy, so that the sender's next message fills the pipe."""

    def __reduce__(self):
        return time.sleep, (1,)


class ReaderThatIsKilledWhileSending(TreebankReader):
    def read(self, path):
        threading.Timer(0.3, kill_this_process).start()
        yield SlowToArrive()
        yield from (bytes(100_000) for _ in count())


def test_a_worker_that_dies_in_the_middle_of_a_message_is_reported():
    with pytest.raises(ChildProcessError, match="a worker died"):
        read_instances(ReaderThatIsKilledWhileSending(), "trees.mrg", workers=1)


class ReaderThatKillsItsParent(TreebankReader):
    def read(self, path):
        if self.get_worker_info().id == 1:
            os.kill(os.getppid(), signal.SIGKILL)
        return count()


def test_workers_end_in_silence_when_their_parent_is_killed(capfd):
    receiver, sender = multiprocessing.Pipe(duplex=False)
    parent = multiprocessing.get_context("fork").Process(
        target=read_instances, args=(ReaderThatKillsItsParent(), "trees.mrg", 2)
    )
    with sender:
        parent.start()
    assert receiver.poll(30)  # The workers inherit the sender, so the pipe ends with the last one.
    parent.join()
    assert (parent.exitcode, capfd.readouterr().err) == (-signal.SIGKILL, "")


def test_workers_can_be_started_from_any_thread(tmp_path):
    path = save(tmp_path / "trees.mrg", TREES)
    with ThreadPoolExecutor(1) as thread:
        assert len(thread.submit(read_instances, TreebankReader(), str(path), 2).result()) == 2

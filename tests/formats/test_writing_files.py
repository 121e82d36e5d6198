"""Output that appears whole or not at all, by calls that every system has."""

import errno
import gzip
import os
import stat
import subprocess
import sys

import filelock
import pytest

from semparse_models.errors import InputError
from semparse_models.files import atomic_write, atomic_write_path, folder_contents, locked_folder
from tests.support import ROOT, save


def test_a_file_is_synced_through_a_handle_that_may_write(tmp_path, monkeypatch):
    """Windows refuses any other. A write of no bytes fails on such a handle everywhere."""
    synced = []
    monkeypatch.setattr(os, "fsync", lambda handle: synced.append(os.write(handle, b"")))
    with atomic_write_path(tmp_path / "a") as temporary:
        temporary.write_text("whole")
    assert synced == [0] and (tmp_path / "a").read_text() == "whole"


@pytest.mark.parametrize(("name", "unpacked"), [("a.csv", bytes), ("a.csv.GZ", gzip.decompress)])
def test_text_is_written_with_the_line_ends_that_it_has(tmp_path, name, unpacked):
    with atomic_write(tmp_path / name) as stream:
        stream.write("é\r\nb\n")
    assert unpacked((tmp_path / name).read_bytes()) == "é\r\nb\n".encode()


def test_a_killed_run_leaves_no_partial_file_and_no_claim(tmp_path):
    output = save(tmp_path / "out.jsonl", "earlier")
    script = """
import sys
from pathlib import Path
from semparse_models.files import locked_folder, atomic_write
output = Path(sys.argv[1])
with locked_folder(output.parent), atomic_write(output) as stream:
    print("partial" * 10_000, file=stream, flush=True)
    print("written", flush=True)
    input()
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script, output], cwd=ROOT, **pipes) as process:
        assert process.stdout.readline().strip() == b"written"
        with pytest.raises(InputError, match="another run"), locked_folder(tmp_path):
            pass
        process.kill()
    with locked_folder(tmp_path):
        assert folder_contents(tmp_path) == [output]
    assert list(tmp_path.iterdir()) == [output] and output.read_text() == "earlier"


def mode_of(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.mark.parametrize("mode", [0o600, 0o664, 0o444])
def test_a_replaced_file_keeps_its_mode_and_is_private_until_then(tmp_path, mode):
    (path := save(tmp_path / "a", "old")).chmod(mode)
    os.utime(path, (0, 0))
    (link := tmp_path / "link").symlink_to(path)
    with atomic_write_path(link) as temporary:
        assert mode_of(temporary) == 0o600
        temporary.write_text("new")
    assert (path.read_text(), mode_of(path)) == ("new", mode) and path.stat().st_mtime > 0
    with atomic_write(path) as stream:
        stream.write("newer")
    assert (path.read_text(), mode_of(path)) == ("newer", mode)


def test_a_new_file_has_the_usual_mode(tmp_path):
    with atomic_write(tmp_path / "a") as stream:
        stream.write("new")
    assert mode_of(tmp_path / "a") == mode_of(save(tmp_path / "b", ""))


@pytest.mark.skipif(os.geteuid() != 0, reason="only root may give a file to anyone")
def test_a_replaced_file_is_not_opened_to_another_group(tmp_path, monkeypatch):
    def overwritten():
        with atomic_write_path(path):
            pass
        return path.stat().st_uid, path.stat().st_gid, mode_of(path)

    def refuse(*_):
        raise PermissionError

    (path := save(tmp_path / "a", "old")).chmod(0o640)
    os.chown(path, 4321, 8765)
    assert overwritten() == (4321, 8765, 0o640)
    monkeypatch.setattr(os, "chown", refuse)
    assert overwritten() == (0, os.getegid(), 0o600)


def test_a_folder_that_cannot_be_locked_is_refused_and_left_alone(tmp_path, monkeypatch):
    def fail(_):
        raise OSError(errno.ENOLCK, "No locks available")

    anothers_file = save(tmp_path / f".{'0' * 32}.th", "half written")
    monkeypatch.setattr(filelock.FileLock, "acquire", fail)
    with pytest.raises(InputError, match=r"cannot lock .*No locks"), locked_folder(tmp_path):
        pass
    assert anothers_file.exists()

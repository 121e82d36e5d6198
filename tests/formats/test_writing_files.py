"""Output that appears whole or not at all, by calls that every system has."""

import gzip
import os
import subprocess
import sys

import pytest

from semparse_models.errors import InputError
from semparse_models.files import claimed, contents_of, replacing, writing_unseen
from tests.support import ROOT, save


def test_a_file_is_synced_through_a_handle_that_may_write(tmp_path, monkeypatch):
    """Windows refuses any other. A write of no bytes fails on such a handle everywhere."""
    synced = []
    monkeypatch.setattr(os, "fsync", lambda handle: synced.append(os.write(handle, b"")))
    with replacing(tmp_path / "a") as temporary:
        temporary.write_text("whole")
    assert synced == [0] and (tmp_path / "a").read_text() == "whole"


@pytest.mark.parametrize(("name", "unpacked"), [("a.csv", bytes), ("a.csv.GZ", gzip.decompress)])
def test_text_is_written_with_the_line_ends_that_it_has(tmp_path, name, unpacked):
    with writing_unseen(tmp_path / name) as stream:
        stream.write("é\r\nb\n")
    assert unpacked((tmp_path / name).read_bytes()) == "é\r\nb\n".encode()


def test_a_killed_run_leaves_no_partial_file_and_no_claim(tmp_path):
    output = save(tmp_path / "out.jsonl", "earlier")
    script = """
import sys
from pathlib import Path
from semparse_models.files import claimed, writing_unseen
output = Path(sys.argv[1])
with claimed(output.parent), writing_unseen(output) as stream:
    print("partial" * 10_000, file=stream, flush=True)
    print("written", flush=True)
    input()
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script, output], cwd=ROOT, **pipes) as process:
        assert process.stdout.readline().strip() == b"written"
        with pytest.raises(InputError, match="another run"), claimed(tmp_path):
            pass
        process.kill()
    with claimed(tmp_path):
        assert contents_of(tmp_path) == [output]
    assert list(tmp_path.iterdir()) == [output] and output.read_text() == "earlier"

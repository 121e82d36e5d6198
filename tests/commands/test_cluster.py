import gzip
import json
import time

import psutil
import pytest
from distributed import Client, LocalCluster

from semparse_models.files import locked_folder
from tests.command_line import allennlp, started
from tests.support import assert_same, json_lines, save

TEXTS = ["Kim sold the boat to Sam.", "Ana ate an apple.", "Lee arrived."]


def inputs(count):
    """Every seventh is bad."""
    lines = (json.dumps({"id": n, "text": TEXTS[n % 3]}) if n % 7 else "{" for n in range(count))
    return "\n".join(lines)


def shards(folder):
    return sorted(folder.glob("*.jsonl"))


def together(folder):
    return json_lines("".join(path.read_text() for path in shards(folder)))


def wait_for(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_a_cluster_parses_a_folder_and_a_rerun_does_only_what_is_missing(
    archive, tmp_path, monkeypatch
):
    for name in ("OMP_NUM_THREADS", "MKL_NUM_THREADS"):  # The worker in this process sets them.
        monkeypatch.setenv(name, "1")
    folder, out = tmp_path / "my texts", tmp_path / "out"
    save(folder / "a.jsonl", inputs(10))
    save(folder / ".hidden", "Not this.")
    save(folder / "b/empty.txt", "")
    (folder / "b/c.txt.gz").write_bytes(gzip.compress("\n\n".join(TEXTS).encode()))
    expected = allennlp("parse", folder, "--model", archive).out
    places = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp"}
    with LocalCluster(n_workers=1, threads_per_worker=2, processes=False, **places) as cluster:
        command = "parse", folder, "--model", archive, "--output", out, "--shard-size", 4
        command += "--cluster", cluster.scheduler_address
        result = allennlp(*command)
        assert result.status == 3, result.err
        assert_same(together(out), json_lines(expected))
        assert "a.jsonl:8: " in (out / "00000-000001.errors").read_text()
        first, *others = shards(out)
        first.unlink()
        times = [path.stat().st_mtime_ns for path in others]
        assert "2 of the inputs have an error" in allennlp(*command).err
        assert (
            "no task 'nothing'"
            in allennlp(*command, "--tasks", "nothing", "--output", "b").refusal()
        )
    assert [path.stat().st_mtime_ns for path in others] == times
    assert_same(together(out), json_lines(expected))
    assert json.loads((out / "manifest.json").read_text())["finished"]

    assert "differs in its options" in allennlp(*command, "--tasks", "dm").refusal()
    assert "differs in its model" in allennlp(*command, "--model", archive.parent).refusal()
    with locked_folder(out):
        assert "another run" in allennlp(*command).refusal()
    save(folder / "a.jsonl", inputs(10).replace("Kim", "Tim"))
    assert "differs in its input" in allennlp(*command).refusal()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["a.txt", "--workers", 2], "an --output folder"),
        (["--text", "a", "--workers", 2, "--output", "out"], "a file or folder to read"),
        (["a.txt", "--workers", 0, "--output", "out"], "--workers must be 1 or more"),
        (["a.txt", "--workers", 1, "--output", "a.txt"], "name a folder"),
        ([".", "--workers", 1, "--output", "out"], "lies among the inputs"),
        (["a.txt", "--workers", 1, "--output", "."], "has other files"),
        (["a.txt", "--gpus", "0"], "--gpus goes with --workers"),
    ],
)
def test_a_mistake_starts_no_worker(archive, tmp_path, arguments, message):
    save(tmp_path / "a.txt", "Kim left.")
    assert message in allennlp("parse", "--model", archive, *arguments, cwd=tmp_path).refusal()


@pytest.mark.slow
def test_a_worker_and_then_the_whole_run_are_killed(archive, tmp_path):
    source, out = save(tmp_path / "in.jsonl", inputs(3000)), tmp_path / "out"
    command = (
        "parse",
        source,
        "--model",
        archive,
        "--output",
        out,
        "--workers",
        2,
        "--shard-size",
        50,
    )
    with started(*command) as (process, *_):
        wait_for(lambda: len(shards(out)) >= 2)
        family = psutil.Process(process.pid).children(recursive=True)
        sockets = (
            s for own in (psutil.Process(process.pid), *family) for s in own.net_connections()
        )
        assert {own.laddr.ip for own in sockets if own.status == "LISTEN"} == {"127.0.0.1"}
        max(family, key=lambda own: own.memory_info().rss).kill()
        done = len(shards(out))
        wait_for(lambda: len(shards(out)) >= done + 8)
        family = psutil.Process(process.pid).children(recursive=True)
        process.kill()
        wait_for(lambda: not any(own.is_running() and own.status() != "zombie" for own in family))
    assert len(shards(out)) < 60
    assert allennlp(*command).status == 3
    assert_same(together(out), json_lines(allennlp("parse", source, "--model", archive).out))


def test_a_worker_of_a_cluster_uses_the_cores_that_dask_gave_it(archive, tmp_path):
    path = save(tmp_path / "a.txt", TEXTS[0])
    places = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=1, threads_per_worker=2, **places) as cluster:
        flags = "--model", archive, "--output", "shards", "--cluster", cluster.scheduler_address
        assert allennlp("parse", path, *flags).status == 0
        with Client(cluster) as client:
            threads = client.submit(lambda: __import__("torch").get_num_threads()).result()
    assert threads == min(2, psutil.cpu_count(logical=False))

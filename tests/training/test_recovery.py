"""A run that is stopped in any way goes on to the very weights of one that was not."""

import io
import json
import random
import shutil
import time

import pytest
import torch
from allennlp.common import Params, Tqdm
from safetensors.torch import load

from semparse_models.errors import InputError
from semparse_models.files import locked_folder
from semparse_models.training.run import check_unchanged
from tests.command_line import allennlp, started
from tests.support import CONFIGS, archived, save

SHORT = {
    "trainer.num_epochs": 3,
    "data_loader.batch_size": 16,
    "data_loader.substitutions": {"frames": 0.5},
    "trainer.checkpointer.save_every_num_batches": 3,
    "trainer.learning_rate_scheduler": {"type": "linear_with_warmup", "warmup_steps": 2},
    "trainer.moving_average": {"interval": 4},
}
#: A callback that does something at the start of a step, and a kill at a file's renaming.
FAULTS = """
import os, resource, torch
from allennlp.training import TrainerCallback

@TrainerCallback.register("fault")
class Fault(TrainerCallback):
    def on_backward(self, trainer, *args, **kwargs):
        if trainer._total_batches_completed == int(os.environ.get("STEP", 10)):
            exec(os.environ.get("FAULT", ""))
        return False

replace, left = os.replace, [int(os.environ.get("RENAMINGS", -1))]
def dying_replace(old, new):
    left[0] -= "run" in str(new).split(os.sep)
    if left[0] == 0:
        os.kill(os.getpid(), 9)
    replace(old, new)
os.replace = dying_replace
"""


def command(folder, *flags, **changes):
    save(folder / "faults.py", FAULTS)
    overrides = SHORT | {"trainer.callbacks": ["fault"]} | changes
    options = "-s", "run", "--include-package", "faults", "--overrides", overrides
    return "train", CONFIGS / "sample.jsonnet", *options, *flags


def weights_of(folder):
    return load(archived(folder / "run/model.tar.gz", "weights.safetensors"))


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    """Its weights, and how long it took."""
    folder, start = tmp_path_factory.mktemp("unbroken"), time.monotonic()
    assert allennlp(*command(folder), cwd=folder).status == 0
    return weights_of(folder), time.monotonic() - start


def assert_recovers(folder, unbroken, **changes):
    result = allennlp(*command(folder, "--recover", **changes), cwd=folder)
    assert result.status == 0, result.err
    torch.testing.assert_close(weights_of(folder), unbroken[0], rtol=0, atol=0)
    assert not list((folder / "run").glob(".*"))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(10))
def test_two_kills_at_seeded_moments(tmp_path, unbroken, seed):
    draw = random.Random(seed)
    for flags in ((), ("--recover",)):
        with started(*command(tmp_path, *flags), cwd=tmp_path) as (process, *_):
            process.join(draw.uniform(0, 0.8) * unbroken[1])
            process.kill()
            process.join()
    assert_recovers(tmp_path, unbroken)


@pytest.mark.parametrize(
    "count", [n if n in (5, 9) else pytest.param(n, marks=pytest.mark.slow) for n in range(1, 12)]
)
def test_a_kill_just_before_a_file_appears(tmp_path, unbroken, count):
    assert allennlp(*command(tmp_path), cwd=tmp_path, env={"RENAMINGS": count}).status == -9
    assert_recovers(tmp_path, unbroken)


def test_a_run_that_averages_no_weights_recovers_too(tmp_path):
    def run(folder, *flags, **env):
        plain = command(tmp_path / folder, *flags, **{"trainer.moving_average": None})
        return allennlp(*plain, cwd=tmp_path / folder, env=env).status

    assert run("unbroken") == 0
    assert run("killed", FAULT="os.kill(os.getpid(), 9)") == -9
    assert run("killed", "--recover") == 0
    unbroken, recovered = (weights_of(tmp_path / folder) for folder in ("unbroken", "killed"))
    torch.testing.assert_close(recovered, unbroken, rtol=0, atol=0)


def test_a_kill_during_the_prototypes_costs_no_training_step(tmp_path):
    def run(folder, *flags, **env):
        arguments = command(tmp_path / folder, *flags, **{"model.frames.prototypes": {}})
        return allennlp(*arguments, cwd=tmp_path / folder, env=env)

    kill_when_the_fit_is_announced = (
        "import logging; logging.getLogger('semparse_models.tasks.frames.usages')"
        ".addFilter(lambda record: os.kill(os.getpid(), 9))"
    )
    assert run("unbroken").status == 0
    killed = run("killed", FAULT=kill_when_the_fit_is_announced)
    assert killed.status == -9 and "batch_loss" in killed.err
    recovery = run("killed", "--recover")
    assert recovery.status == 0, recovery.err
    assert "batch_loss" not in recovery.err
    assert "prototypes: 100%" in recovery.err and "calibrating frames: 100%" in recovery.err
    unbroken, recovered = (weights_of(tmp_path / folder) for folder in ("unbroken", "killed"))
    torch.testing.assert_close(recovered, unbroken, rtol=0, atol=0)


def test_a_full_disk_is_named_and_costs_no_checkpoint(tmp_path, unbroken):
    fault = {"FAULT": "resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, -1))"}
    message = allennlp(*command(tmp_path), cwd=tmp_path, env=fault).refusal()
    assert ".th: cannot write it: File too large" in message
    assert len(list(tmp_path.glob("run/training_state_*"))) == 1
    assert_recovers(tmp_path, unbroken)


@pytest.mark.parametrize(
    ("stop", "status"), [("raise KeyboardInterrupt", 130), ("os.kill(os.getpid(), 15)", 143)]
)
def test_an_interrupted_run_does_not_pass_for_a_finished_one(tmp_path, unbroken, stop, status):
    def is_doubted(model):
        result = allennlp("parse", "--text", "Kim left.", "--model", model)
        assert result.status == 0, result.err
        return "its training has not finished" in result.err

    run, fault = tmp_path / "run", {"FAULT": stop, "STEP": 20}  # In the second epoch.
    result = allennlp(*command(tmp_path), cwd=tmp_path, env=fault)
    assert result.status == status and "Traceback" not in result.err and "--recover" in result.err
    assert [path.name for path in run.glob("*.tar.gz")] == ["interrupted.tar.gz"]
    assert is_doubted(run)
    assert is_doubted(shutil.copy(run / "interrupted.tar.gz", tmp_path / "model.tar.gz"))
    assert_recovers(tmp_path, unbroken)
    assert [path.name for path in run.glob("*.tar.gz")] == ["model.tar.gz"]
    assert not is_doubted(run / "model.tar.gz")
    again = allennlp(*command(tmp_path, "--recover"), cwd=tmp_path)
    assert again.status == 0 and "already finished" in again.err


def test_the_archive_that_an_earlier_release_wrote_on_ctrl_c_is_set_aside(tmp_path, archive):
    kill, old = {"FAULT": "os.kill(os.getpid(), 9)"}, tmp_path / "run/model.tar.gz"
    assert allennlp(*command(tmp_path), cwd=tmp_path, env=kill).status == -9
    shutil.copy(archive, old)
    assert "has not finished" in allennlp("parse", "--text", "Kim left.", "--model", old).err
    assert allennlp(*command(tmp_path, "--recover"), cwd=tmp_path, env=kill).status == -9
    assert old.with_name("interrupted.tar.gz").read_bytes() == archive.read_bytes()
    assert not old.exists()


def test_after_running_out_of_memory_a_run_goes_on_with_smaller_batches(tmp_path):
    fault = {"FAULT": "raise torch.OutOfMemoryError('CUDA out of memory. Tried to allocate')"}
    message = allennlp(*command(tmp_path), cwd=tmp_path, env=fault).refusal()
    assert "out of memory" in message and "--recover" in message
    assert "--recover continues" in allennlp(*command(tmp_path), cwd=tmp_path).refusal()
    other = command(tmp_path, "--recover", **{"model.dropout": 0.5})
    assert "model.dropout was 0.1, and is now 0.5" in allennlp(*other, cwd=tmp_path).refusal()
    smaller = {"data_loader.batch_size": 8, "trainer.num_gradient_accumulation_steps": 2}
    assert allennlp(*command(tmp_path, "--recover", **smaller), cwd=tmp_path).status == 0
    assert json.loads((tmp_path / "run/metrics.json").read_text())["epoch"] == 2


def test_a_recovered_run_may_switch_from_bfloat16_to_int8_but_not_to_another_rank(tmp_path):
    def config(bfloat16=False, **adapters):
        return Params({"model": {"encoder": {"bfloat16": bfloat16, "adapters": adapters}}})

    config(bfloat16=True, rank=2).to_file(tmp_path / "config.json")
    check_unchanged(config(rank=2, int8=True), tmp_path)
    with pytest.raises(InputError, match="rank was 2"):
        check_unchanged(config(rank=3, int8=True), tmp_path)


def test_a_recovered_run_may_save_at_other_times_and_still_ends_the_same(tmp_path, unbroken):
    kill = {"FAULT": "os.kill(os.getpid(), 9)"}
    assert allennlp(*command(tmp_path), cwd=tmp_path, env=kill).status == -9
    changes = {
        "trainer.checkpointer.save_every_num_batches": 5,
        "trainer.checkpointer.keep_most_recent_by_count": 2,
    }
    assert_recovers(tmp_path, unbroken, **changes)
    assert len(list(tmp_path.glob("run/training_state_*"))) == 2


def test_a_failed_start_does_not_block_the_next_try(tmp_path):
    broken = {"train_data_path.trees": save(tmp_path / "a.mrg", "(S (NN a)")}
    assert "a.mrg:1" in allennlp(*command(tmp_path, **broken), cwd=tmp_path).refusal()
    assert allennlp(*command(tmp_path, "--dry-run"), cwd=tmp_path).status == 0


def test_a_folder_that_is_in_use_or_has_other_files_is_left_alone(tmp_path):
    own = save(tmp_path / "run/config.json", "{}")
    assert "not empty" in allennlp(*command(tmp_path), cwd=tmp_path).refusal()
    with locked_folder(tmp_path / "run"):
        assert "another run" in allennlp(*command(tmp_path, "--force"), cwd=tmp_path).refusal()
    assert "delete the config" in allennlp("train", own, "-s", own.parent, "--force").refusal()
    assert own.read_text() == "{}"


def test_a_progress_bar_moves_after_the_skipped_batches():
    def batches():
        start = time.monotonic()
        while time.monotonic() < start + 0.05:
            yield
        for _ in range(2):
            time.sleep(0.02)
            yield

    bar = Tqdm.tqdm(batches(), file=(shown := io.StringIO()), mininterval=0.01, leave=False)
    count = sum(1 for _ in bar)
    assert f"{count}it" in shown.getvalue()

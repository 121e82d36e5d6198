"""`allennlp sweep`, on a tiny model of the sample's graphs."""

import json
import signal
import time
from statistics import mean, stdev

import psutil
import pytest
from allennlp.common.plugins import import_plugins
from distributed import LocalCluster
from lxml import etree
from scipy.stats import ttest_ind

from semparse_experiments.sweeps import plot, tables
from semparse_experiments.sweeps.plan import plan
from semparse_experiments.sweeps.study import read_study
from semparse_models.errors import InputError
from tests.command_line import allennlp, started
from tests.support import CONFIGS, SAMPLE, examples, save

TRAIN, DEV = f"{SAMPLE}/dm/train.sdp", f"{SAMPLE}/dm/dev.sdp"
PRELUDE = f"""
local experiment = import {json.dumps(str(CONFIGS / "lib/experiment.libsonnet"))};
local train = {json.dumps(TRAIN)}, dev = {json.dumps(DEV)};
local tiny = experiment(train={{ dm: train }}, dev={{ dm: dev }}) {{
  vocabulary+: {{ word_features: true }},
  data_loader+: {{ batch_size: 8 }},
  model+: {{
    encoder: {{ type: 'lstm', hidden_dim: 16, num_layers: 1 }},
    dm: {{ hidden_dim: 16 }},
    loss+: {{ local_weight: 1 }},
  }},
  trainer+: {{ num_epochs: 1, optimizer: {{ type: 'adam', lr: 0.01 }} }},
}};
local epochs(count) = tiny {{ trainer+: {{ num_epochs: count }} }};
"""


def study_file(folder, study):
    return save(folder / "study.jsonnet", PRELUDE + study)


def command(folder, study):
    return "sweep", study_file(folder, study), "-s", folder / "runs"


def sweep(folder, study, *flags):
    return allennlp(*command(folder, study), *flags, cwd=folder)


def summary(folder):
    return json.loads((folder / "runs/tables.json").read_text())


def planned(folder, study):
    return {run.name: run for run in plan(read_study(study_file(folder, study)), folder)}


def wait_for(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_a_study_is_tested_over_seeds_and_only_what_is_new_is_trained(tmp_path):
    study = "{seeds: 2, baseline: 'short', metrics: ['loss', 'dm_f1', 'dm_g1'], systems: %s}"
    result = sweep(tmp_path, study % "{short: tiny, long: epochs(3)}", "--workers", 2)
    assert result.status == 0, result.err
    assert result.out == (tmp_path / "runs/tables.md").read_text()
    short, long = (row["metrics"]["loss"]["values"] for row in summary(tmp_path)["scores"])
    official = allennlp("evaluate", tmp_path / "runs/long-2", {"dm": DEV}).json()
    assert official["loss"] == pytest.approx(long[1]) and long[0] != long[1]
    assert f"| long | 2 | {mean(long):.3f} ± {stdev(long):.3f} |" in result.out
    of_loss = summary(tmp_path)["comparisons"][0]
    assert (of_loss["system"], of_loss["baseline"]) == ("long", "short")
    assert of_loss["difference"] == pytest.approx(mean(long) - mean(short))
    assert of_loss["p"] == pytest.approx(ttest_ind(long, short, equal_var=False).pvalue)
    assert "No finished run reports dm_g1" in result.out
    assert "long" in etree.parse(tmp_path / "runs/plot.svg").getroot().itertext()

    one_system = sweep(tmp_path, study % "{short: tiny, long: epochs(3)}", "--systems", "short")
    assert one_system.out == result.out and "Training" not in one_system.err
    for changed, message in [
        ("epochs(4)", "long-1: its run had another config: trainer.num_epochs was 3, and is now 4"),
        ("epochs(3) {data_loader+: {batch_size: 4}}", "long-1: its run had another batch size"),
    ]:
        systems = f"{{short: tiny, long: {changed}, a_new_one: tiny}}"
        assert message in sweep(tmp_path, study % systems).refusal()
    assert not (tmp_path / "runs/a_new_one-1").exists()

    late_test = sweep(tmp_path, "{seeds: 1, systems: {short: tiny}, test: {dm: train}}")
    assert "## Test set\n" in late_test.out and "Training" not in late_test.err
    assert "was not held out" in late_test.err


def test_a_failed_run_loses_no_other_and_may_be_mended(tmp_path):
    save(tmp_path / "empty.sdp", "")
    study = "{seeds: 1, shared: {base: %s}, systems: {good: tiny, heir: %s}}"
    heir = "tiny {model+: {start_from: 'shared://base'}}"
    faulty = "tiny {train_data_path: {dm: 'empty.sdp'}}"
    result = sweep(tmp_path, study % (faulty, heir), "--workers", 2)
    _, of_base, of_heir = result.refusal().splitlines()
    assert of_base.startswith("base: empty.sdp: ") and of_heir == "heir-1: it needs base"
    assert "| good | 1 |" in result.out and "Not finished: base, heir-1." in result.out

    mended = sweep(tmp_path, study % ("tiny", heir))
    assert mended.status == 0, mended.err
    assert "| heir | good | dm_f1 |" in mended.out and "| no test |" in mended.out
    assert f"Training {tmp_path}/runs/good-1" not in mended.err
    assert not list((tmp_path / "runs").glob("*.error"))


def test_an_ensemble_is_scored_and_is_refused_once_its_members_change(tmp_path):
    study = "{seeds: 1, systems: {one: tiny}, ensembles: {all: {system: 'one', members: %d}}}"
    result = sweep(tmp_path, study % 2)
    assert "| one | 2 |" in result.out and "| all | 1 |" in result.out, result.err
    assert "all-1: its run had another config" in sweep(tmp_path, study % 3).refusal()


def test_a_run_that_is_killed_or_stopped_recovers_with_the_same_scores(tmp_path):
    study = "{seeds: 1, metrics: ['loss'], systems: {a: epochs(15), b: self.a, c: self.a}}"
    runs = tmp_path / "runs"
    with started(*command(tmp_path, study)) as (process, _, log):
        wait_for((runs / "a-1/metrics_epoch_1.json").exists)
        (first,) = psutil.Process(process.pid).children()
        first.kill()
        wait_for((runs / "b-1/metrics_epoch_1.json").exists)
        (second,) = psutil.Process(process.pid).children()
        process.terminate()
        process.join()
        assert process.exitcode == 128 + signal.SIGTERM and not second.is_running()
        assert "a-1 failed: its process was ended by signal 9" in log.read_text()
    first_epochs = [runs / f"{name}-1/metrics_epoch_0.json" for name in "ab"]
    times = [path.stat().st_mtime_ns for path in first_epochs]
    assert not list(runs.glob("*/model.tar.gz"))

    result = sweep(tmp_path, study)
    assert result.status == 0, result.err
    assert [path.stat().st_mtime_ns for path in first_epochs] == times
    assert len({row["metrics"]["loss"]["mean"] for row in summary(tmp_path)["scores"]}) == 1


@pytest.mark.parametrize("where", ["here", pytest.param("cluster", marks=pytest.mark.slow)])
def test_a_plugins_task_has_a_learning_curve_of_its_own_metric(tmp_path, where):
    save(tmp_path / "my_task.py", examples("plugins.md", "python")[0])
    save(tmp_path / "train.txt", "".join(f"Kim/PERSON saw/O {n}/O\n" for n in range(9)))
    save(tmp_path / "dev.txt", "Kim/PERSON left/O\nSam/PERSON left/O\nSam/PERSON ran/O\n")
    save(tmp_path / "test.txt", "Kim/PERSON saw/O 0/O\n")
    study = """{
      seeds: 1, test: {names: 'test.txt'}, curve: {corpus: 'names', sizes: [1, 0.5]},
      systems: {tagger: tiny {
        dataset_reader+: {readers+: {names: {type: 'slashed_labels', task: 'names'}}},
        train_data_path: {names: 'train.txt'},
        validation_data_path: {names: 'dev.txt'},
        validation_data_loader:: null,
        model+: {dm:: null, tasks: {names: {type: 'tagging'}}},
        trainer+: {validation_metric: '+names_accuracy'},
      }},
    }"""
    flags = "--include-package", "my_task"
    if where == "here":
        result = sweep(tmp_path, study, *flags)
    else:
        places = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp"}
        with LocalCluster(n_workers=1, threads_per_worker=2, processes=False, **places) as cluster:
            result = sweep(tmp_path, study, *flags, "--cluster", cluster.scheduler_address)
    assert result.status == 0, result.err
    assert "| share of names | system | seeds | names_accuracy |" in result.out
    rows = [(row["data"], row["size"]) for row in summary(tmp_path)["scores"]]
    assert rows == [("dev", 0.5), ("dev", 1), ("test", 0.5), ("test", 1)]
    counts = [row["metrics"]["sentences_scored"]["mean"] for row in summary(tmp_path)["scores"]]
    assert counts == [3, 3, 1, 1]
    assert "kept 4 of 8 sentences" in (tmp_path / "runs/tagger@0.5-1/out.log").read_text()


def test_a_curve_keeps_the_steps_and_gives_shared_runs_the_same_sentences(tmp_path):
    runs = planned(
        tmp_path,
        """{
          seeds: 2, curve: {corpus: 'dm', sizes: [0.25]}, shared: {base: tiny}, test: {dm: 'a.sdp'},
          systems: {a: tiny {model+: {start_from: 'shared://base'}, random_seed: 0}},
        }""",
    )
    assert list(runs) == ["base@0.25", "a@0.25-1", "a@0.25-2"]
    base, first, second = (run.full_config() for run in runs.values())
    assert base["data_loader"] == first["data_loader"] == second["data_loader"]
    loader = base["data_loader"]
    assert (loader["subsets"], loader["shares"]) == ({"dm": 0.25}, {"dm": 4})
    assert loader["held_out"] == {"sdp": [DEV, "a.sdp"]}
    assert second["model"]["start_from"] == str(tmp_path / "base@0.25/model.tar.gz")
    assert (first["random_seed"], second["random_seed"]) == (0, 1)


@pytest.mark.parametrize(
    ("study", "message"),
    [
        ("tiny", "a study names its systems"),
        ("{systems: {}}", "systems: Dictionary should have at least 1 item"),
        ("{systems: {a: 'a.jsonnet'}}", "systems.a: Input should be a valid dictionary"),
        ("{systems: {a: tiny {data_loader: null}}}", "needs an object as its data_loader"),
        ("{systems: {a: tiny}, seed: 2}", "no key 'seed'; did you mean 'seeds'"),
        ("{systems: {a: tiny}, seeds: 0}", "seeds: Input should be greater than or equal to 1"),
        ("{systems: {'../a': tiny}}", "'../a' cannot be part of a file's name"),
        ("{systems: {a: tiny, A: tiny}}", "two runs would share the folder a-1"),
        ("{systems: {a: tiny}, baseline: 'b'}", "the baseline 'b' is no system"),
        ("{systems: {a: tiny}, test: {sdp: dev}}", "no system has a reader 'sdp'"),
        ("{systems: {a: tiny}, test: {dev: {dm: dev}}}", "rename that test set"),
        ("{systems: {a: tiny}, curve: {corpus: 'trees', sizes: [1]}}", "no system trains on"),
        ("{systems: {a: tiny}, curve: {corpus: 'dm', sizes: [50]}}", "curve.sizes.0: "),
        ("{systems: {a: tiny {validation_data_path:: {dm: dev}}}}", "a has no validation_data"),
        ("{systems: {a: tiny {model+: {start_from: 'shared://b'}}}}", "which `shared` lacks"),
        ("{systems: {a: tiny}, ensembles: {b: {system: 'c'}}}", "'c', which is no system"),
    ],
)
def test_a_faulty_study_is_refused(tmp_path, study, message):
    with pytest.raises(InputError) as refusal:
        planned(tmp_path, study)
    assert message in str(refusal.value)


@pytest.mark.parametrize(
    ("study", "message"),
    [
        ("{systems: {a: tiny, z: tiny {trainer+: {epochs: 2}}}}", "z: trainer.epochs is not a"),
        ("{systems: {a: tiny}, test: {dm: 'absent.sdp'}}", "absent.sdp: no such file"),
    ],
)
def test_a_mistake_in_any_config_is_found_before_any_run_starts(tmp_path, study, message):
    assert message in sweep(tmp_path, study).refusal()
    assert not (tmp_path / "runs").exists()


def made_up_summary(sizes):
    scores = [
        {
            "data": "dev",
            "size": size,
            "system": system,
            "metrics": {"a|b_f1": {"mean": f1, "deviation": None, "values": [f1]}},
        }
        for size in sizes
        for system, f1 in (("one", size / 2), ("two", size))
    ]
    return {"metrics": ["a|b_f1"], "curve": "dm", "scores": scores}


def test_a_learning_curve_is_drawn_as_a_line_for_each_system():
    (axes,) = plot.figure_of(made_up_summary([0.25, 1])).axes
    lines = [bars.lines[0].get_xydata().tolist() for bars in axes.containers]
    assert lines == [[[0.25, 12.5], [1, 50]], [[0.25, 25], [1, 100]]]
    (axes,) = plot.figure_of(made_up_summary([0.25])).axes
    assert [label.get_text() for label in axes.get_xticklabels()] == ["one", "two"]


@pytest.mark.parametrize(
    ("difference", "p", "verdict"),
    [(0.1, 0.04, "higher"), (-0.1, 0.04, "lower"), (0.1, 0.06, "no clear difference")],
)
def test_the_verdict_follows_the_test(difference, p, verdict):
    comparison = {"data": "dev", "size": 1, "system": "two", "baseline": "one", "metric": "a|b_f1"}
    comparison |= {"difference": difference, "low": 0, "high": 0, "p": p}
    rest = {"comparisons": [comparison], "unreported_metrics": [], "unfinished": []}
    text = tables.markdown(made_up_summary([1]) | rest, has_plot=False)
    assert f"| {verdict} |" in text and r"| 100% | two | one | a\|b_f1 |" in text


def test_the_study_of_few_frames_gives_every_run_the_same_tenth(tmp_path, monkeypatch):
    variables = {
        "FRAMENET_DIR": SAMPLE / "framenet",
        "SDP_TRAIN": TRAIN,
        "PROPBANK_TRAIN": SAMPLE / "propbank/train.gold_conll",
        "PROPBANK_FRAMES": SAMPLE / "propbank/frames",
        "WORD_VECTORS": save(tmp_path / "vectors.txt", "the 0.1 0.2 0.3\n"),
    }
    for name, value in variables.items():
        monkeypatch.setenv(name, str(value))
    path = CONFIGS / "studies/few_frames.jsonnet"
    pruners, *runs = plan(read_study(path), tmp_path)
    import_plugins()
    for run in (pruners, *runs):
        run.check_config()
        assert run.config["data_loader"]["subsets"] == {"frames": 0.1}
        assert "exemplars" not in run.config["train_data_path"]
    assert len(runs) == 12 and all(run.needs == {"pruners": pruners} for run in runs)
    loaders = [run.config["data_loader"] | run.config["trainer"] for run in runs]
    steps = {(own["shares"]["frames"], own["batch_size"], own["num_epochs"]) for own in loaders}
    assert len(steps) == 1

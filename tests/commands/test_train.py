import json
import shutil

import pytest

from tests.command_line import allennlp
from tests.models.tiny_encoders import tiny_encoder
from tests.support import CONFIGS, SAMPLE, json_lines, read, save, written

SAMPLE_CONFIG = CONFIGS / "sample.jsonnet"
KEYS = {"frames": "frames", "dm": "dependencies", "trees": "tree", "propbank": "propositions"}
SHIPPED = {
    "english": {*KEYS},
    "english_large": {*KEYS},
    "paper/basic": {"frames"},
    "paper/noctp": {"frames", "dm"},
    "paper/full": {"frames", "dm"},
    "paper/dm": {"dm"},
    "paper/pruners": set(),
}
GRAMMARS = ["inside_outside", "product", "sample", "split_merge", "treebank"]


@pytest.fixture
def variables(tmp_path):
    return {
        "FRAMENET_DIR": SAMPLE / "framenet",
        "SDP_TRAIN": SAMPLE / "dm/train.sdp",
        "SDP_DEV": SAMPLE / "dm/dev.sdp",
        "TREEBANK_TRAIN": SAMPLE / "trees/train.mrg",
        "TREEBANK_DEV": SAMPLE / "trees/dev.mrg",
        "PROPBANK_TRAIN": SAMPLE / "propbank/train.gold_conll",
        "PROPBANK_DEV": SAMPLE / "propbank/dev.gold_conll",
        "PROPBANK_FRAMES": SAMPLE / "propbank/frames",
        "FACTUALITY_TRAIN": SAMPLE / "propbank/train.factuality.jsonl",
        "FACTUALITY_DEV": SAMPLE / "propbank/dev.factuality.jsonl",
        "WORD_VECTORS": save(tmp_path / "vectors.txt", "the 0.1 0.2 0.3\nboat 0.3 0.2 0.1\n"),
    }


def train(folder, overrides, config=SAMPLE_CONFIG, env=None):
    overrides = {"trainer.num_epochs": 1} | overrides
    return allennlp("train", config, "-s", folder / "run", "--overrides", overrides, env=env)


def test_the_sample_config_learns_every_task(run_folder):
    metrics = json.loads((run_folder / "metrics.json").read_text())
    assert min(metrics[f"best_validation_{task}_f1"] for task in KEYS) > 0.8


def test_every_shipped_config_has_a_test():
    names = {str(p.relative_to(CONFIGS).with_suffix("")) for p in CONFIGS.rglob("*.jsonnet")}
    grammars = {f"grammar/{name}" for name in GRAMMARS}
    names -= {"syntax", "entities", "sample_syntax"}  # In test_syntax_and_spans.py.
    names -= {"coreference", "sample_coreference"}  # In test_document_tasks.py.
    names -= {"status", "status_large", "status_taught"}  # In test_status.py.
    names -= {"shipped/english", "shipped/english_large"}  # In test_shipped_recipe.py.
    studies = {"paper/study", "studies/few_frames"}
    assert names == {"sample", "custom", "english_taught", *SHIPPED, *grammars, *studies}


def test_the_student_keeps_the_tasks_that_only_its_taught_corpora_have(tmp_path, variables):
    corpora = {
        "full_text": (f"{SAMPLE}/framenet#train", "framenet"),
        "exemplars": (f"{SAMPLE}/framenet#exemplars", "framenet"),
        "dm": (variables["SDP_TRAIN"], "sdp"),
        "web": (variables["PROPBANK_TRAIN"], "propbank"),
        "gum": (variables["TREEBANK_TRAIN"], "brackets"),
    }
    for name, (path, source_format) in corpora.items():
        output = tmp_path / f"{name}.jsonl"
        assert allennlp("teach", path, "--from", source_format, "--output", output).status == 0
    env = variables | {"ENGLISH_BASE": "english", "TAUGHT_DIR": tmp_path}
    result = train(tmp_path, {}, CONFIGS / "english_taught.jsonnet", env)
    assert result.status == 0, result.err
    metrics = json.loads((tmp_path / "run/metrics.json").read_text())
    assert min(metrics["validation_dm_f1"], metrics["validation_propbank_f1"]) > 0.5
    assert metrics["validation_trees_f1"] > 0.8  # So few steps could not have taught that.


@pytest.mark.parametrize(("name", "tasks"), SHIPPED.items())
def test_a_shipped_config_trains_and_predicts(tmp_path, variables, tiny_transformer, name, tasks):
    encoder = shutil.copytree(tiny_transformer, tmp_path / "encoder")
    overrides = {"model.encoder.model_name": encoder} if "english" in name else {}
    result = train(tmp_path, overrides, CONFIGS / f"{name}.jsonnet", variables)
    assert result.status == 0, result.err
    metrics = json.loads((tmp_path / "run/metrics.json").read_text())
    assert {task for task in KEYS if f"validation_{task}_f1" in metrics} == tasks

    shutil.rmtree(encoder)
    variables["WORD_VECTORS"].unlink()
    flags = ["--model", tmp_path / "run/model.tar.gz", "--min-confidence", 0]
    (sentence,) = allennlp("parse", "--text", "Kim sold it", *flags).json()["sentences"]
    assert {task for task, key in KEYS.items() if key in sentence} == tasks
    latent = ["latent_arcs" in frame for frame in sentence.get("frames", ())]
    assert latent == ["english" in name or name == "paper/full"] * ("frames" in tasks)


@pytest.mark.parametrize("kind", ["distilbert", "modernbert", "xlm-roberta"])
def test_the_english_config_trains_with_only_its_encoders_name_changed(
    tmp_path, variables, tiny_transformer, kind
):
    encoder = tiny_encoder(kind, tiny_transformer, tmp_path / "encoder")
    overrides = {"model.encoder.model_name": encoder, "data_loader.shares": {}}
    result = train(tmp_path, overrides, CONFIGS / "english.jsonnet", variables)
    assert result.status == 0, result.err
    shutil.rmtree(encoder)
    flags = ["--model", tmp_path / "run/model.tar.gz", "--text", "Kim sold it"]
    assert allennlp("parse", *flags).json()["sentences"][0]["tree"]


def test_the_papers_recipe_learns(tmp_path, variables):
    """Over three seeds, DM's F1 was 0.55 or more, and with batches of 8 at 0.33, 0.35 or less."""
    result = train(tmp_path, {"trainer.num_epochs": 10}, CONFIGS / "paper/noctp.jsonnet", variables)
    assert result.status == 0, result.err
    metrics = json.loads((tmp_path / "run/metrics.json").read_text())
    assert metrics["validation_dm_f1"] > 0.43 and metrics["validation_frames_f1"] > 0.8


def test_json_lines_alone_define_the_frames(tmp_path):
    paths = {
        split: save(tmp_path / f"{split}.jsonl", written(documents, "jsonl"))
        for split in ("train", "dev")
        for documents in [read(f"{SAMPLE}/framenet#{split}", "framenet")]
    }
    overrides = {
        "train_data_path": {"frames": paths["train"]},
        "validation_data_path": {"frames": paths["dev"]},
        "data_loader.held_out": {},
        "model.dm": None,
        "model.trees": None,
        "model.tasks": {},
        "model.frames.cross_task": False,
    }
    result = train(tmp_path, overrides)
    assert result.status == 0 and "set dataset_reader.readers.frames.ontology" in result.err
    output = allennlp("predict", tmp_path / "run", "-", stdin='{"text": "Kim sold it"}')
    assert json_lines(output.out)[0]["sentences"][0]["frames"][0]["frame"] == "Commerce_sell"
    result = allennlp("evaluate", tmp_path / "run", {"dm": SAMPLE / "dm/dev.sdp"})
    assert "no task for which this data is annotated" in result.refusal()
    assert result.err.count("lacks the task dm") == 1


def test_a_loss_that_is_not_a_number_names_the_sentences(tmp_path):
    overrides = {"trainer.optimizer": {"type": "sgd", "lr": 1e18}, "trainer.grad_norm": False}
    problem, *named = train(tmp_path, overrides).refusal().splitlines()
    corpora = "".join(path.read_text() for path in SAMPLE.rglob("*.*"))
    assert "lower learning rate" in problem
    assert named and all(word in corpora for line in named for word in line.split())
    assert not (tmp_path / "run/model.tar.gz").exists()


def test_a_constraint_that_the_decoder_cannot_honour_is_refused_before_any_data(tmp_path):
    overrides = {"model.decoder.constraints": ["excludes"], "train_data_path.dm": "missing.sdp"}
    assert "cannot honour the constraint excludes" in train(tmp_path, overrides).refusal()


def test_an_unset_variable_is_named(tmp_path, variables):
    result = train(tmp_path, {}, CONFIGS / "english.jsonnet", variables | {"SDP_DEV": None})
    assert "english.jsonnet:17: the variable SDP_DEV is not set" in result.refusal()


@pytest.mark.parametrize("workers", [0, 2])
def test_a_broken_corpus_is_named_with_its_line(tmp_path, workers):
    broken = save(tmp_path / "broken.mrg", "\n(S (NN b)\n")
    overrides = {"train_data_path": {"trees": broken}, "data_loader.num_workers": workers}
    assert f"{broken}:2: the tree that begins here" in train(tmp_path, overrides).refusal()


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"train_data_path.dm": "missing.sdp"}, "missing.sdp: no such file"),
        ({"model.decoder.type": "beam"}, "beam"),
        ({"model.decoder.constraints": ["requirs"]}, "choose among unique_core_roles, requires"),
        ({"model.decoder": {"type": "ad3", "step": 0}}, "step must be above 0"),
        ({"model.pruner": {"archive": "missing.tar.gz"}}, "missing.tar.gz: no such archive"),
        ({"model.dm": None}, "cross_task needs the task model.dm"),
        ({"model.frames.rnak": 8}, "model.frames.rnak is not a setting; did you mean 'rank'?"),
    ],
)
def test_a_wrong_setting_gets_one_message(tmp_path, overrides, message):
    assert message in train(tmp_path, overrides).refusal()

"""`model.tasks`: any number of tasks of any type, each under its own name."""

import json

import pytest

from tests.command_line import allennlp
from tests.support import CONFIGS, SAMPLE, save

TWO_GRAPHS = """
(import '%s/lib/experiment.libsonnet')(
  train={ dm: '%s', psd: 'train.sdp' }, dev={ dm: '%s', psd: 'dev.sdp' }
) {
  dataset_reader+: { readers+: { psd: { type: 'sdp', task: 'psd' } } },
  vocabulary+: { word_features: true },
  data_loader+: { batch_size: 4 },
  model+: {
    encoder: {
      type: 'lstm', word_dim: 32, lemma_dim: 8, tag_dim: 8, hidden_dim: 32, num_layers: 1,
    },
    tasks: { [name]: { type: 'graph', hidden_dim: 32 } for name in ['dm', 'psd'] },
    loss+: { local_weight: 1 },
  },
  trainer+: { num_epochs: 10, optimizer: { type: 'adam', lr: 0.01 } },
}
""" % (CONFIGS, SAMPLE / "dm/train.sdp", SAMPLE / "dm/dev.sdp")  # noqa: UP031


def test_two_graph_tasks_each_learn_their_own_labels(tmp_path):
    for name in ("train.sdp", "dev.sdp"):
        save(tmp_path / name, (SAMPLE / "dm" / name).read_text().replace("ARG1", "ACT"))
    config = save(tmp_path / "two.jsonnet", TWO_GRAPHS)
    result = allennlp("train", config, "-s", "run", cwd=tmp_path)
    assert result.status == 0, result.err
    metrics = json.loads((tmp_path / "run/metrics.json").read_text())
    assert metrics["validation_dm_f1"] > 0.6 and metrics["validation_psd_f1"] > 0.6

    model = tmp_path / "run/model.tar.gz"
    (sentence,) = allennlp("parse", "--model", model, "--text", "Kim sold it.").json()["sentences"]
    dm, psd = json.dumps(sentence["dependencies"]), json.dumps(sentence["psd"])
    assert ("ARG1" in dm, "ACT" in dm, "ARG1" in psd, "ACT" in psd) == (True, False, False, True)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("dm", "not both"),
        ("encoder", "has a use for the name"),
        ("two words", "letters, digits"),
        ("psd", "no training corpus is annotated for it"),
    ],
)
def test_a_task_that_cannot_be_added_says_why(tmp_path, name, message):
    overrides = {"model.tasks": {name: {"type": "graph"}}}
    result = allennlp("train", CONFIGS / "sample.jsonnet", "-s", tmp_path, "-o", overrides)
    assert message in result.refusal()

"""`model.start_from`: a model starts from the weights of another, whose labels may differ."""

import torch
from allennlp.models import load_archive

from tests.command_line import allennlp
from tests.support import CONFIGS, SAMPLE, save


def train_from(archive, folder, **overrides):
    unchanging = {"trainer.num_epochs": 1, "trainer.optimizer.lr": 0}
    settings = {"model.start_from": archive} | unchanging | overrides
    return allennlp("train", CONFIGS / "sample.jsonnet", "-s", folder / "run", "-o", settings)


def test_a_label_keeps_its_weights_when_a_new_one_takes_its_row(archive, tmp_path):
    trees = (SAMPLE / "trees/train.mrg").read_text().replace("(NP", "(A", 1)
    corpus = {"train_data_path.trees": save(tmp_path / "train.mrg", trees)}
    result = train_from(archive, tmp_path, **corpus)
    assert result.status == 0, result.err

    old, new = (load_archive(path).model for path in (archive, tmp_path / "run/model.tar.gz"))
    assert new.trees.labels["chains"] == ["A", *old.trees.labels["chains"]]
    assert torch.equal(new.trees.scorer.label.weight[1:], old.trees.scorer.label.weight)
    assert torch.equal(new.frames.scorer.roles, old.frames.scorer.roles)
    assert all(map(torch.equal, new.encoder.parameters(), old.encoder.parameters()))


def test_other_sizes_are_refused(archive, tmp_path):
    result = train_from(archive, tmp_path, **{"model.trees.hidden_dim": 8})
    assert "give both the same sizes" in result.refusal()


def test_the_weights_of_two_runs_are_averaged(archive, tmp_path):
    assert train_from(archive, tmp_path, **{"trainer.optimizer.lr": 0.001}).status == 0
    paths = archive, tmp_path / "run/model.tar.gz", tmp_path / "mean.tar.gz"
    result = allennlp("ensemble", *paths[:2], "--average-weights", "--output", paths[2])
    assert result.status == 0, result.err
    first, second, mean = (load_archive(path).model.dm.scorer.label.weight for path in paths)
    assert not torch.equal(first, second) and torch.allclose(mean, (first + second) / 2)

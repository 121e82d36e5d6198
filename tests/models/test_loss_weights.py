from dataclasses import replace

import pytest
import torch
from allennlp.common.checks import ConfigurationError
from allennlp.models import load_archive

from tests.support import SAMPLE, sentences


def weighted(archive, weights):
    return load_archive(archive, overrides={"model.loss_weights": weights}).model.eval()


def gradient(model, sentence):
    weights = [each for each in model.encoder.parameters() if each.requires_grad]
    parts = torch.autograd.grad(model([sentence])["loss"], weights)
    return torch.cat([part.to_dense().flatten() for part in parts])


def test_a_weight_multiplies_its_own_tasks_gradient_and_no_other(archive):
    sentence = max(sentences(SAMPLE / "propbank/dev.gold_conll", "propbank"), key=len)
    sentence = replace(sentence, words=sentence.words[::-1])  # So that both tasks have a loss.
    plain = weighted(archive, {})
    of_trees = gradient(plain, sentence.with_annotation("propbank", None))
    of_roles = gradient(plain, sentence.with_annotation("trees", None))
    assert of_trees.norm() > 0.01 and of_roles.norm() > 0.01
    found = gradient(weighted(archive, {"propbank": 3}), sentence)
    torch.testing.assert_close(found, of_trees + 3 * of_roles, atol=1e-3, rtol=1e-3)


@pytest.mark.parametrize(
    ("weights", "message"),
    [({"tree": 2}, "names 'tree', and the tasks are .*trees"), ({"dm": 0}, "dm must be over 0")],
)
def test_a_weight_that_cannot_be_meant_is_refused(archive, weights, message):
    with pytest.raises(ConfigurationError, match=message):
        weighted(archive, weights)

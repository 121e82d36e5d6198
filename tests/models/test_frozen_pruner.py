import numpy as np
import pytest
from allennlp.models import load_archive

from semparse_models.modules.target import Target
from semparse_models.structures import Sentence
from tests.support import ROOT

TEXTS = ["Kim sold the car to Lee .", "Stop", "Lee bought the old car from Kim .", "Kim left ."]


@pytest.fixture
def model():
    return load_archive(ROOT / "tests/released/7fe68e1/pruned.tar.gz").model


def choices(model, texts):
    batch = model.encode([Sentence.from_words(text.split()) for text in texts])
    targets = [
        Target(start, len(sentence), token, token)
        for sentence, start in batch.placed
        for token in range(len(sentence))
    ]
    spans = [flags for width in (2, 20) for flags in batch.pruning.arguments(targets, width)]
    return [*spans, *batch.pruning.arcs(batch.placed)]


def assert_equal(found, expected):
    assert [flags.dtype for flags in found] == [bool] * len(expected)
    assert all(map(np.array_equal, found, expected))


def test_training_prunes_as_parsing_does_and_encodes_each_sentence_once(model):
    expected, backwards = (choices(model.eval(), texts) for texts in (TEXTS, TEXTS[::-1]))
    assert 0 < np.concatenate([flags.ravel() for flags in expected]).mean() < 1
    encoded = []
    model.pruner.encoder.register_forward_pre_hook(lambda _, inputs: encoded.extend(inputs[0]))
    assert_equal(choices(model.train(), TEXTS), expected)
    assert_equal(choices(model.eval().train(), TEXTS[::-1]), backwards)
    assert [sentence.text for sentence in encoded] == TEXTS


def test_parsing_keeps_none_of_a_users_text(model):
    choices(model.train().eval(), TEXTS)
    assert not model.pruner._choices and not model.encoder._training_indices

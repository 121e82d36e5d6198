"""A target's chance depends on how like the examples of its frames it is."""

import json

import numpy as np
import pytest
import scipy.linalg
import torch
from allennlp.common.checks import ConfigurationError
from allennlp.models import load_archive
from scipy.special import expit, logit

from semparse_models.archives.writing import write_archive
from semparse_models.modules.batch import EncodedBatch, PlacedSentence
from semparse_models.structures import Frame, Ontology, Sentence
from semparse_models.tasks.frames.inventory import FrameInventory
from semparse_models.tasks.frames.prototypes import Prototypes, _discriminant_axes
from semparse_models.tasks.frames.target_finder import TargetFinder
from semparse_models.tasks.frames.usages import Usage, sample_examples, usage_vectors
from semparse_models.tasks.roles.calibrator import Calibrator
from tests.command_line import allennlp
from tests.support import CONFIGS, SAMPLE, save

EVOKED = {
    "battery.n": ["Offenses"],
    "theft.n": ["Offenses"],
    "lamp.n": ["Gizmo"],
    "bug.n": ["Gizmo", "Offenses"],
    "cell.n": ["Room"],
    "chamber.n": ["Gizmo", "Room"],
}
INVENTORY = FrameInventory(Ontology({"Offenses": {}, "Gizmo": {}, "Room": {}}, EVOKED))
#: The vectors of contexts. A target's own vector is zero.
VECTORS = {"court": [1.0, 0.0], "phone": [-1.0, 0.0], "pub": [0.6, 0.8]}
#: The evidence of usages whose typicalities are 1 and -1.
TYPICAL, OPPOSITE = 12 * (1 - 0.85), 12 * (-1 - 0.85)


def encoder(sentences):
    words = [word for sentence in sentences for word in sentence.words]
    return torch.tensor([VECTORS.get(word, [0.0, 0.0]) for word in words])


def annotated(text, name):
    words = text.split()
    return Sentence.from_words(words, frames=(Frame((0,), name, f"{words[0]}.n"),))


def fitted(**settings):
    """Crimes lie in the direction of "court" from the centre, and gadgets in the opposite one."""
    prototypes = Prototypes(INVENTORY, 2, **settings)
    pairs = [("battery court", "Offenses"), ("lamp phone", "Gizmo")] * 3
    prototypes.fit(encoder, [annotated(*pair) for pair in pairs])
    return prototypes


def encoded(text):
    sentence = Sentence.from_words(text.split())
    return EncodedBatch(encoder([sentence]), [PlacedSentence(sentence, 0)])


def evidence(prototypes, text):
    batch = encoded(text)
    return prototypes.evidence(batch, [Usage(batch.placed[0], (0,))], [f"{text.split()[0]}.n"])[0]


def test_a_usage_is_its_target_and_twice_its_nearby_words():
    tokens = torch.randn(41, 3)
    alone, long = Sentence.from_words(["a"]), Sentence.from_words(["a"] * 40)
    usages = [Usage(PlacedSentence(alone, 0), (0,)), Usage(PlacedSentence(long, 1), (20, 22))]
    words = tokens[1:]
    context = torch.cat([words[8:20], words[21:22], words[23:35]]).mean(dim=0)
    expected = torch.stack([3 * tokens[0], words[[20, 22]].mean(dim=0) + 2 * context])
    torch.testing.assert_close(usage_vectors(tokens, usages), expected)


def test_a_common_word_gives_only_six_examples():
    sentences = [annotated("battery court", "Offenses") for _ in range(50)]
    drawn = sample_examples([*sentences, annotated("theft court", "Offenses")])
    assert sorted(sentence.words[0] for sentence, _ in drawn) == ["battery"] * 6 + ["theft"]


def test_the_axes_solve_the_generalised_eigenproblem():
    random = np.random.default_rng(0)
    frames = random.integers(0, 9, 300)
    vectors = random.normal(size=(9, 5))[frames] + random.normal(size=(300, 5)) * [9, 1, 3, 1, 0.1]
    vectors -= vectors.mean(axis=0)
    means = np.array([vectors[frames == frame].mean(axis=0) for frame in frames])
    within = np.cov((vectors - means).T, bias=True)
    ridged = within + 0.2 * within.trace() / 5 * np.eye(5)
    expected = scipy.linalg.eigh(means.T @ means, ridged)[1][:, -2:]
    found = _discriminant_axes(torch.tensor(vectors), torch.tensor(frames), 2).numpy()
    np.testing.assert_allclose(found @ found.T, expected @ expected.T, atol=1e-9)


def test_what_is_usual_for_a_sense_is_smoothed_toward_its_frame_and_all_frames():
    prototypes = Prototypes(INVENTORY, 2)
    pairs = [("battery court", "Offenses")] * 3 + [("lamp phone", "Gizmo")]
    prototypes.fit(encoder, [annotated(*pair) for pair in pairs])
    usual = dict(zip(prototypes.sense_labels(), prototypes.usual_similarities, strict=True))
    # Each crime is just like the other two, and the one gadget has nothing to be like.
    of_all = 3 / 4
    offenses, gizmo = (3 + 2 * of_all) / (3 + 2), (0 + 2 * of_all) / (1 + 2)
    assert usual["theft.n Offenses"] == pytest.approx(offenses)
    assert usual["battery.n Offenses"] == pytest.approx((3 + 3 * offenses) / (3 + 3))
    assert usual["lamp.n Gizmo"] == pytest.approx((0 + 3 * gizmo) / (1 + 3))
    assert usual["cell.n Room"] == 0


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("battery court", TYPICAL),
        ("battery phone", OPPOSITE),
        ("theft pub", 12 * (0.6 - 0.85)),
        ("bug court", TYPICAL),  # The frame that fits best counts.
        ("bug phone", TYPICAL),
        ("cell phone", 0),  # Its only frame has no example.
        ("chamber court", OPPOSITE),  # One of its frames has.
    ],
)
def test_evidence(text, expected):
    assert evidence(fitted(), text) == pytest.approx(expected, abs=1e-4)


def test_the_settings_scale_and_shift_the_evidence():
    prototypes = fitted(threshold=0.7, evidence_weight=20)
    assert evidence(prototypes, "theft pub") == pytest.approx(-2, abs=1e-4)
    assert evidence(prototypes, "battery court") == pytest.approx(6, abs=1e-4)
    assert prototypes.max_evidence == pytest.approx(6)


@pytest.mark.parametrize(("setting", "value"), [("threshold", 85), ("evidence_weight", 0)])
def test_a_setting_out_of_range_is_named(setting, value):
    with pytest.raises(ConfigurationError, match=f"{setting} .* not {value}"):
        Prototypes(INVENTORY, 2, **{setting: value})


def test_there_is_no_evidence_before_the_prototypes_are_fitted():
    assert evidence(Prototypes(INVENTORY, 2), "battery phone") == 0


@pytest.mark.parametrize(
    ("text", "chance", "threshold", "is_target"),
    [
        ("battery phone", 0.9, 0.25, True),  # It is doubted, and kept.
        ("battery court", 0.2, 0.25, True),
        ("battery court", 0.13, 0.25, False),  # Its chance passes the threshold, but not a half.
        ("battery court", 0.2, 0.7, False),
        ("battery phone", 0.2, 0.25, False),
    ],
)
def test_evidence_may_add_a_target_and_takes_none_away(text, chance, threshold, is_target):
    finder = TargetFinder(INVENTORY, 2, threshold=threshold).requires_grad_(False)
    finder.scorer.output[-1].weight.zero_()
    finder.scorer.output[-1].bias.fill_(logit(chance))
    (found,) = finder(encoded(text), fitted())
    expected = expit(logit(chance) + (TYPICAL if "court" in text else OPPOSITE))
    assert [frame.confidence for frame in found] == pytest.approx([expected] * is_target, rel=1e-3)


def test_a_usage_midway_between_two_averaged_prototypes_is_wholly_typical():
    """The mean of two directions is shorter than either, which must not count against a usage."""
    prototypes = fitted()
    turn = torch.tensor([[0.6, -0.8], [0.8, 0.6]])
    to_the_left, to_the_right = prototypes.directions @ turn, prototypes.directions @ turn.T
    prototypes.directions.copy_((to_the_left + to_the_right) / 2)
    assert evidence(prototypes, "battery court") == pytest.approx(TYPICAL, abs=1e-4)


@pytest.fixture(scope="module")
def doubting_archive(made_once, archive):
    """The sample model, given prototypes and nothing else."""

    def train(folder):
        settings = {"model.start_from": archive, "trainer.num_epochs": 1, "trainer.optimizer.lr": 0}
        settings["model.frames.prototypes"] = {"threshold": 1}
        result = allennlp("train", CONFIGS / "sample.jsonnet", "-s", folder / "run", "-o", settings)
        assert result.status == 0, result.err

    return made_once("prototypes run", train) / "run/model.tar.gz"


def frames_by(archive, targets=None):
    """Senses are not calibrated, since each archive has a calibration of its own."""
    words = ["The", "storm", "of", "the", "city", "sold", "the", "bought", "."]
    model = load_archive(archive).model.eval()
    model.tasks["frames"].sense_calibrator = Calibrator()
    return model.parse([Sentence.from_words(words, frames=targets)], ["frames"])[0].frames


def test_a_trained_model_doubts_only_the_targets_that_it_found(archive, doubting_archive):
    pairs = list(zip(frames_by(archive), frames_by(doubting_archive), strict=True))
    assert all((new.name, new.arguments) == (old.name, old.arguments) for old, new in pairs)
    changes = [new.confidence - old.confidence for old, new in pairs]
    assert min(changes) < -0.1 and max(changes) <= 0
    targets = tuple(Frame(old.target) for old, _ in pairs)
    assert frames_by(doubting_archive, targets) == frames_by(archive, targets)


def test_added_frames_leave_the_prototypes_as_they_were(doubting_archive, tmp_path):
    paths = CONFIGS / "lib/custom.libsonnet", SAMPLE / "custom/repairs.jsonl", doubting_archive
    config = "(import {})({}, base={}, epochs=1)".format(*(json.dumps(str(path)) for path in paths))
    result = allennlp("train", save(tmp_path / "added.jsonnet", config), "-s", tmp_path / "run")
    assert result.status == 0, result.err
    assert frames_by(tmp_path / "run/model.tar.gz") == frames_by(doubting_archive)


def test_all_members_of_an_ensemble_have_prototypes_or_none(archive, doubting_archive, tmp_path):
    mixed = allennlp("ensemble", doubting_archive, archive, "--output", tmp_path / "mixed.tar.gz")
    assert "prototypes of frames differ" in mixed.refusal()


def test_averaging_weights_does_not_depend_on_the_order_or_signs_of_axes(
    doubting_archive, tmp_path
):
    """Two fits of the same examples may find the same axes in another order, or reversed."""
    opened = load_archive(doubting_archive)
    prototypes = opened.model.tasks["frames"].prototypes
    for table in (prototypes.axes, prototypes.directions):
        table.copy_(-table.roll(1, dims=1))
    reordered, mean = tmp_path / "reordered.tar.gz", tmp_path / "mean.tar.gz"
    write_archive(opened.model, opened.config.as_dict(quiet=True), reordered)
    result = allennlp(
        "ensemble", doubting_archive, reordered, "--average-weights", "--output", mean
    )
    assert result.status == 0, result.err

    expected = [frame.confidence for frame in frames_by(doubting_archive)]
    for archive in (reordered, mean):
        confidences = [frame.confidence for frame in frames_by(archive)]
        assert confidences == pytest.approx(expected, abs=1e-3)

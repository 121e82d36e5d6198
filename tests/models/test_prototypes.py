"""A found target loses confidence if it is unlike the examples of its frame."""

import json
from dataclasses import replace

import pytest
import torch
from allennlp.models import load_archive

from semparse_models.modules.batch import EncodedBatch, PlacedSentence
from semparse_models.structures import Frame, Ontology, Sentence
from semparse_models.tasks.frames.inventory import FrameInventory
from semparse_models.tasks.frames.prototypes import Prototypes, Usage
from tests.command_line import allennlp
from tests.support import CONFIGS, SAMPLE, save

EVOKED = {
    "battery.n": ["Offenses"],
    "theft.n": ["Offenses"],
    "lamp.n": ["Gizmo"],
    "cell.n": ["Room"],
}
INVENTORY = FrameInventory(Ontology({frames[0]: {} for frames in EVOKED.values()}, EVOKED))
#: The vectors of contexts. A target's own vector is zero.
VECTORS = {"court": [1.0, 0.0], "phone": [-1.0, 0.0], "pub": [0.28, 0.96]}


def encoder(sentences):
    words = [word for sentence in sentences for word in sentence.words]
    return torch.tensor([VECTORS.get(word, [0.0, 0.0]) for word in words])


def annotated(text, name):
    words = text.split()
    return Sentence.from_words(words, frames=(Frame((0,), name, f"{words[0]}.n", confidence=0.8),))


def fitted(examples=15, **settings):
    """Crimes lie in the direction of "court" from the centre, and gadgets in the opposite one."""
    prototypes = Prototypes(INVENTORY, 2, **settings)
    pairs = [("battery court", "Offenses"), ("lamp phone", "Gizmo")] * examples
    prototypes.fit(encoder, [annotated(*pair) for pair in pairs])
    return prototypes


def confidence(prototypes, text, name):
    placed = PlacedSentence(sentence := annotated(text, name), 0)
    batch = EncodedBatch(encoder([sentence]), [placed])
    (frame,) = prototypes.doubted(batch, [Usage(placed, *sentence.frames)])
    return frame.confidence


def usual_similarities(prototypes):
    return dict(zip(prototypes.sense_labels(), prototypes.usual_similarities.tolist(), strict=True))


def test_a_sense_with_no_example_takes_after_its_frame():
    of_frame = 15 / (15 + 5)
    of_sense = (15 + 3 * of_frame) / (15 + 3)
    assert usual_similarities(fitted()) == pytest.approx(
        {
            "battery.n Offenses": of_sense,
            "lamp.n Gizmo": of_sense,
            "theft.n Offenses": of_frame,
            "cell.n Room": 0,
        }
    )


def test_a_common_word_gives_only_twenty_examples():
    assert usual_similarities(fitted(500))["theft.n Offenses"] == pytest.approx(20 / (20 + 5))


def test_a_usage_at_the_threshold_keeps_half_of_its_confidence():
    prototypes = fitted(threshold=0.28 / 0.75)
    assert confidence(prototypes, "theft pub", "Offenses") == pytest.approx(0.4)
    assert confidence(prototypes, "battery court", "Offenses") == 0.8
    assert confidence(prototypes, "battery phone", "Offenses") == 0


def test_nothing_is_doubted_without_evidence():
    assert confidence(Prototypes(INVENTORY, 2), "battery phone", "Offenses") == 0.8  # Not fitted.
    assert confidence(fitted(), "cell phone", "Room") == 0.8  # The frame has no example.
    assert confidence(fitted(), "lamp phone", "Offenses") == 0.8  # The lexicon lacks the sense.


@pytest.fixture(scope="module")
def doubting_archive(made_once, archive):
    """The sample model, given prototypes and nothing else."""

    def train(folder):
        settings = {"model.start_from": archive, "trainer.num_epochs": 1, "trainer.optimizer.lr": 0}
        settings["model.frames.prototypes"] = {"threshold": 0.99}
        result = allennlp("train", CONFIGS / "sample.jsonnet", "-s", folder / "run", "-o", settings)
        assert result.status == 0, result.err

    return made_once("prototypes run", train) / "run/model.tar.gz"


def frames_by(archive, targets=None):
    words = ["The", "storm", "of", "the", "city", "sold", "the", "bought", "."]
    model = load_archive(archive).model.eval()
    return model.parse([Sentence.from_words(words, frames=targets)], ["frames"])[0].frames


def test_a_trained_model_doubts_only_the_targets_that_it_found(archive, doubting_archive):
    pairs = list(zip(frames_by(archive), frames_by(doubting_archive), strict=True))
    assert all(replace(new, confidence=old.confidence) == old for old, new in pairs)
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

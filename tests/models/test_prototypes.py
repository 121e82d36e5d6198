"""A found target loses confidence if it is unlike the examples of its frame."""

import math

import pytest
import torch
from allennlp.models import load_archive

from semparse_models.modules.batch import EncodedBatch, PlacedSentence
from semparse_models.structures import Frame, Ontology, Sentence
from semparse_models.tasks.frames.inventory import FrameInventory
from semparse_models.tasks.frames.prototypes import Prototypes, Usage
from tests.command_line import allennlp
from tests.support import CONFIGS

EVOKED = {"battery.n": ["Offenses"], "lamp.n": ["Gizmo"], "cell.n": ["Room"]}
INVENTORY = FrameInventory(Ontology({frames[0]: {} for frames in EVOKED.values()}, EVOKED))
VECTORS = {"battery": 0.0, "lamp": 0.0, "cell": 0.0, "court": 1.0, "phone": -1.0}


def encoder(sentences):
    return torch.tensor([[VECTORS[word]] for sentence in sentences for word in sentence.words])


def annotated(text, name):
    words = text.split()
    frame = Frame((0,), name, f"{words[0]}.n", confidence=0.8)
    return Sentence.from_words(words, frames=(frame,))


def batch_of(sentence):
    return EncodedBatch(encoder([sentence]), [PlacedSentence(sentence, 0)])


def fitted(crimes=15, **settings):
    """Crimes lie in the direction +1 from the centre, and gadgets in the direction -1."""
    prototypes = Prototypes(INVENTORY, 1, **settings)
    examples = [annotated("battery court", "Offenses") for _ in range(crimes)]
    prototypes.fit(encoder, examples + [annotated("lamp phone", "Gizmo") for _ in range(15)])
    return prototypes


def confidence(prototypes, text, name):
    batch = batch_of(annotated(text, name))
    (placed,) = batch.placed
    (frame,) = prototypes.doubted(batch, [Usage(placed, *placed.sentence.frames)])
    return frame.confidence


def test_typicality_is_measured_from_a_prototype_that_few_examples_shorten():
    prototypes = fitted()
    typical, odd = (
        batch_of(annotated(f"battery {word}", "Offenses")) for word in ("court", "phone")
    )
    assert prototypes.gold_typicalities(typical) == pytest.approx([1 - 15 / 20])
    assert prototypes.gold_typicalities(odd) == pytest.approx([-1 - 15 / 20])


def test_a_common_word_gives_only_twenty_examples():
    assert fitted(crimes=500).means[INVENTORY.frame_ids["Offenses"]].item() == pytest.approx(
        20 / 25
    )


def test_a_usage_at_the_tolerance_keeps_half_of_its_confidence():
    prototypes = fitted(tolerance=2)
    prototypes.calibrate([-0.75, 0.25, 1.25])  # Their mean is 0.25, and their deviation 1.
    assert confidence(prototypes, "battery phone", "Offenses") == pytest.approx(0.4)
    kept = 1 / (1 + math.exp(-8))
    assert confidence(prototypes, "battery court", "Offenses") == round(0.8 * kept, 4)


def test_nothing_is_doubted_without_evidence():
    assert confidence(fitted(), "battery phone", "Offenses") == 0.8  # It is not calibrated.
    prototypes = fitted(exempt_frames={"Offenses"})
    prototypes.calibrate([0.9, 1.0])
    assert confidence(prototypes, "lamp court", "Gizmo") == 0
    assert confidence(prototypes, "battery phone", "Offenses") == 0.8
    assert confidence(prototypes, "cell phone", "Room") == 0.8  # The frame has no example.


def train_with_prototypes(archive, folder, **overrides):
    settings = {"model.start_from": archive, "trainer.num_epochs": 1, "trainer.optimizer.lr": 0}
    settings |= {"model.frames.prototypes": {"tolerance": 0.1}} | overrides
    return allennlp("train", CONFIGS / "sample.jsonnet", "-s", folder / "run", "-o", settings)


def test_a_trained_model_doubts_only_the_targets_that_it_found(archive, tmp_path):
    result = train_with_prototypes(archive, tmp_path)
    assert result.status == 0, result.err
    plain, doubting = (
        load_archive(path).model.eval() for path in (archive, tmp_path / "run/model.tar.gz")
    )
    words = ["The", "storm", "of", "the", "city", "sold", "the", "bought", "."]

    def frames(model, given=None):
        return model.parse([Sentence.from_words(words, frames=given)], ["frames"])[0].frames

    before, after = frames(plain), frames(doubting)
    assert before and [(own.name, own.arguments) for own in after] == [
        (own.name, own.arguments) for own in before
    ]
    changes = [new.confidence - old.confidence for old, new in zip(before, after, strict=True)]
    assert min(changes) < -0.1 and max(changes) <= 0
    targets = tuple(Frame(own.target) for own in before)
    assert frames(doubting, targets) == frames(plain, targets)

    mixed = allennlp(
        "ensemble", tmp_path / "run/model.tar.gz", archive, "--output", tmp_path / "two"
    )
    assert "prototypes of frames differ" in mixed.refusal()

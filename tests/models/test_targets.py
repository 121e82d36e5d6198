import math

import pytest
import torch

from semparse_models.metrics.end_to_end import EndToEndMetric
from semparse_models.modules.batch import EncodedBatch, PlacedSentence
from semparse_models.structures import Argument, Frame, Ontology, Sentence
from semparse_models.tasks.frames.inventory import FrameInventory
from semparse_models.tasks.frames.target_finder import TargetFinder

EVOKED = {"pick.v": ["Choosing"], "pick up.v": ["Getting"], "up.prep": ["Way"], "pick.n": ["Tool"]}
ONTOLOGY = Ontology({frames[0]: {} for frames in EVOKED.values()}, EVOKED)
GETTING = Frame((0, 2), "Getting", arguments=(Argument("Theme", 1, 2),))


def finder_with(odds, **settings):
    """Each lexical unit has these odds against being no target, and 1 if it has none."""
    inventory = FrameInventory(ONTOLOGY)
    finder = TargetFinder(inventory, 4, **settings).requires_grad_(False)
    for weights in finder.parameters():
        weights.zero_()
    for unit, value in odds.items():
        finder.scorer.unit_bias[inventory.unit_ids[unit]] = math.log(value)
    return finder


def batch_of(**fields):
    return EncodedBatch(
        torch.ones(3, 4), [PlacedSentence(Sentence.from_words(["pick", "it", "up"], **fields), 0)]
    )


@pytest.mark.parametrize(
    ("fields", "annotated_frames", "chance"),
    [
        ({"frames": (GETTING,)}, None, 5 / 10 * 1 / 4),
        ({"frames": ()}, None, 1 / 10 * 1 / 4),
        ({"frames": (GETTING,), "partial_tasks": frozenset(["frames"])}, None, 5 / 9),
        ({"frames": (), "partial_tasks": frozenset(["frames"])}, None, 1),
        ({"frames": ()}, {"Getting"}, 5 / 10),
    ],
)
def test_the_loss_is_the_chance_of_all_that_the_annotation_allows(fields, annotated_frames, chance):
    finder = finder_with({"pick up.v": 5, "pick.v": 3, "up.prep": 3})
    assert finder.loss(batch_of(**fields), annotated_frames).item() == pytest.approx(
        -math.log(chance)
    )


def test_a_separated_target_takes_its_particle_with_it():
    ((found,),) = finder_with({"pick up.v": 7, "up.prep": 9})(batch_of())
    assert (found.target, found.lexical_unit) == ((0, 2), "pick up.v")
    assert found.confidence == pytest.approx(0.7)
    (both,) = finder_with({"pick.n": 7, "up.prep": 3})(batch_of())
    assert [own.lexical_unit for own in both] == ["pick.n", "up.prep"]
    assert finder_with({"pick.n": 7, "up.prep": 3}, threshold=0.8)(batch_of()) == [both[:1]]


def test_the_particle_bonus_multiplies_a_phrasal_verbs_odds():
    ((found,),) = finder_with({"pick.v": 3, "up.prep": 0.1}, particle_bonus=math.log(5))(batch_of())
    assert (found.lexical_unit, found.confidence) == ("pick up.v", pytest.approx(0.5))


def test_end_to_end_scores():
    def sentence(*frames, partial=False):
        return Sentence.from_words(["pick", "it", "up"], frames=frames).marked_partial(
            "frames", partial
        )

    scorer, way = EndToEndMetric(ONTOLOGY), Frame((2,), "Way")
    scorer.add(sentence(GETTING), sentence(GETTING, way))
    scorer.add(sentence(GETTING), sentence(Frame((0, 2), "Tool", arguments=GETTING.arguments)))
    scorer.add(sentence(), sentence(way))
    scorer.add(sentence(partial=True), sentence(way))
    assert scorer.results() == pytest.approx(
        {"target_precision": 2 / 4, "target_recall": 1, "target_f1": 4 / 6}
        | {"end_to_end_f1": 2 * 1.5 / (3 + 5), "end_to_end_role_f1": 1 / 2}
    )

"""An exemplar whose target is swapped keeps its annotation, and the corpus is not changed."""

import random
from collections import Counter

import numpy as np
import pytest
from allennlp.common.checks import ConfigurationError

from semparse_models.structures import Argument, Frame, Graph, Sentence
from semparse_models.training.substitution import TargetSubstitution
from tests.training.test_loader import loader, texts


def exemplar(text, unit, name, target=(1,), **fields):
    frame = Frame(target, name, unit, (Argument("Agent", 0, 1),))
    return Sentence.from_words(text.split(), frames=(frame,), **fields).marked_partial("frames")


PEELED = exemplar("Kim peeled it", "peel.v", "Removing")
CORPUS = [
    PEELED,
    exemplar("Lee walked home", "walk.v", "Self_motion"),
    exemplar("Lee walks home", "walk.v", "Self_motion"),
    exemplar("Lee tired easily", "tired.a", "Biological_urge"),
    exemplar("Lee picked it up", "pick up.v", "Getting", target=(1, 3)),
]


def draws(sentence, chance):
    substitution, generator = TargetSubstitution(CORPUS, chance), np.random.default_rng(0)
    return Counter(substitution.apply(sentence, generator) for _ in range(1000))


def test_a_substitute_has_the_same_part_of_speech_and_ending_and_takes_over_the_frame():
    assert set(draws(PEELED, 1)) == {PEELED, exemplar("Kim walked it", "walk.v", "Removing")}


def test_targets_are_swapped_with_the_given_chance():
    # Half of the substitutes are the word itself.
    assert draws(PEELED, 0.4)[PEELED] == pytest.approx(800, abs=40)


def test_the_annotations_of_other_tasks_are_dropped():
    with_graph = exemplar("Kim peeled it", "peel.v", "Removing", graph=Graph((), (1,)))
    assert {sentence.graph for sentence in draws(with_graph, 1)} == {None}


@pytest.mark.parametrize(
    "frames",
    [
        None,
        (Frame((1,), "Removing"),),
        (Frame((1, 2), "Removing", "peel.v"),),
        (Frame((1,), "Removing", "peel.v"), Frame((2,), "Food", "fruit.n")),
    ],
)
def test_only_a_single_word_of_a_known_lexical_unit_is_swapped(frames):
    sentence = Sentence.from_words(["Kim", "peeled", "fruit"], frames=frames)
    assert set(draws(sentence, 1)) == {sentence}


def epoch(mixed):
    return [(batch["task"][0], sentence) for batch in mixed for sentence in batch["sentences"]]


def seeded_loader(**settings):
    random.seed(0)
    return loader(batch_size=4, **settings)


def test_the_loader_swaps_afresh_in_each_epoch_and_only_in_the_named_corpus():
    plain, swapping = seeded_loader(), seeded_loader(substitutions={"frames": 1})
    changes = []
    for _ in range(2):
        pairs = zip(epoch(plain), epoch(swapping), strict=True)
        changes.append({swapped for original, swapped in pairs if swapped != original})
        assert {corpus for corpus, _ in changes[-1]} == {"frames"}
    assert changes[0] != changes[1]
    assert texts(swapping) == texts(plain)


def test_a_seed_repeats_the_substitutions():
    first, second = (epoch(seeded_loader(substitutions={"frames": 0.5})) for _ in range(2))
    assert first == second


def test_a_loader_that_does_not_shuffle_swaps_nothing():
    assert epoch(loader(shuffle=False, substitutions={"frames": 1})) == epoch(loader(shuffle=False))


def test_a_chance_over_one_is_refused():
    with pytest.raises(ConfigurationError, match="from 0 to 1"):
        loader(substitutions={"frames": 20})


def test_the_targets_of_any_task_are_swapped_among_themselves():
    def renamed(sentence):
        return sentence.with_only().with_annotation("mine", sentence.frames).marked_partial("mine")

    own = renamed(exemplar("Lee jumped home", "jump.v", "Self_motion"))
    swapped = TargetSubstitution([*CORPUS, own], 1).apply(renamed(PEELED), np.random.default_rng(0))
    assert swapped.text == "Kim jumped it" and swapped.annotation("mine")[0].name == "Removing"

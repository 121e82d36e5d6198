from collections import Counter

import numpy as np
import pytest
from allennlp.common.checks import ConfigurationError

from semparse_models.data.sentence_field import sentence_of
from semparse_models.formats.json_annotations import spans_from_json
from semparse_models.structures import Sentence
from semparse_models.training.recasing import recased
from tests.training.test_loader import loader


def test_each_case_has_half_the_chance_and_annotations_still_fit():
    names = [{"label": "place", "text": "Oslo", "start": 10, "end": 14}]
    sentence = Sentence.from_words(["Straße", "in", "Oslo"]).with_annotation("entities", names)
    generator = np.random.default_rng(0)
    drawn = [recased(sentence, 0.4, generator) for _ in range(1000)]
    assert Counter(" ".join(each.words) for each in drawn) == pytest.approx(
        {"Straße in Oslo": 600, "Straße IN OSLO": 200, "straße in oslo": 200}, abs=40
    )
    found = {span for each in drawn for span in spans_from_json(each.annotation("entities"), each)}
    assert found == {("place", 2, 3, None)}


@pytest.mark.parametrize("shuffle", [True, False])
def test_only_what_training_draws_is_recased(shuffle):
    mixed = loader(recasing=1, shuffle=shuffle)
    drawn = [" ".join(sentence.words) for batch in mixed for sentence in batch["sentences"]]
    kept = [" ".join(sentence_of(instance).words) for instance in mixed.iter_instances()]
    assert all(text.isupper() or text.islower() for text in drawn) == shuffle
    assert sum(not (text.isupper() or text.islower()) for text in kept) > 80


def test_a_chance_over_one_is_refused():
    with pytest.raises(ConfigurationError, match="recasing is from 0 to 1"):
        loader(recasing=5)

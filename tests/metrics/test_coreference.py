"""The scores of coreference. Each letter is a mention, and each run of letters an entity."""

import pytest

from semparse_models.metrics.coreference import CoreferenceMetric
from semparse_models.structures import Sentence
from semparse_models.structures.mentions import COREFERENCE, Entity, Mention, Mentions
from tests.support import read, save

#: What scorch 0.2.0 gives: the recall and precision of MUC, B³ and CEAF-e, and the mean F1.
SCORCH = [
    ("abc defg", "ab cd fghi", [0.4, 0.4, 0.4167, 0.5, 0.65, 0.4333, 0.4582]),
    ("a ci dg eh", "e j", [0.0, 0.0, 0.0714, 0.5, 0.1667, 0.3333, 0.1157]),
    ("abcdefghijkl", "cd h i", [0.0909, 1.0, 0.0417, 1.0, 0.2857, 0.0952, 0.1298]),
    ("e i", "d ek i j l", [0.0, 0.0, 1.0, 0.25, 0.8333, 0.3333, 0.2921]),
    ("ad bfi ckl eh j", "a d l", [0.0, 0.0, 0.1212, 1.0, 0.2333, 0.3889, 0.1693]),
]
GAP = """\
Text\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref
Kim met Ana, her aunt.\ther\t13\tKim\t0\tTRUE\tAna\t8\tFALSE
"""
LETTERS = "abcdefghijkl"


def document(entities):
    mentions = [
        Mention(LETTERS.index(letter), LETTERS.index(letter) + 1, Entity(number), "person")
        for number, letters in enumerate(entities.split())
        for letter in letters
    ]
    return [Sentence.from_words(LETTERS).with_annotation(COREFERENCE, Mentions.of(mentions))]


def scores(*pairs):
    metric = CoreferenceMetric()
    for pair in pairs:
        metric.add(*pair)
    return metric.results()


@pytest.fixture
def story(tmp_path):
    return lambda text: read(save(tmp_path / "story.txt", text), "stories")[0].sentences


@pytest.mark.parametrize(("gold", "system", "expected"), [*SCORCH, ("ab", "", [0] * 7)])
def test_against_a_public_scorer(gold, system, expected):
    results = scores((document(gold), document(system)))
    names = [f"{m}_{side}" for m in ("muc", "b_cubed", "ceaf") for side in ("recall", "precision")]
    assert [results[name] for name in (*names, "f1")] == pytest.approx(expected, abs=1e-4)


def test_counts_are_pooled_over_documents():
    apart = scores((document("abc"), document("ab c")), (document("de f"), document("defg")))
    together = scores((document("abc de f"), document("ab c defg")))
    assert apart == pytest.approx(together | {"documents": 2})


def test_other_sentences_and_unmarked_things_cost_nothing(story):
    gold = story("[Kim|P1 name] sold a boat.\n[She|P1] left.")
    system = story("[Kim|P7 name] sold [a *boat*|T1]. [She|P7] left.")
    assert scores((gold, system))["f1"] == 1


def test_a_speaker_is_known_by_the_mentions_of_its_entity(story):
    text = '["|P{} says]Go," [Kim|P1 name] told [Lee|P2 name]. ["|P1 says]Now."'
    assert scores((story(text.format(1)), story(text.format(2))))["speaker_accuracy"] == 0.5


@pytest.mark.parametrize(
    ("system", "f1"),
    [
        ("[Kim|P1 name] met [Ana|P2 name], [[her|P1] *aunt*|P2].", 1),
        ("[Kim|P1 name] met [Ana|P2 name], [[her|P2] *aunt*|P3].", 0),
        ("[Kim|P1 name] met [Ana|P1 name], [[her|P1] *aunt*|P3].", 2 / 3),
        ("[Kim|P1 name] met [Ana|P2 name], [her *aunt*|P1].", 0),
    ],
)
def test_gap_scores_the_links_of_its_pronoun(story, tmp_path, system, f1):
    (gold,) = read(save(tmp_path / "a.tsv", GAP), "gap")
    results = scores((gold.sentences, story(system)))
    assert results == pytest.approx({"feminine_f1": f1, "documents": 1})

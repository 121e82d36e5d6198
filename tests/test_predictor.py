import nltk
import pytest

from semparse_models.errors import InputError
from tests.support import assert_same

AWKWARD = [
    "",
    " \n ",
    "Sold",
    "?!?!",
    "  Kim\tsold   (it) [sic]. ",
    "“Zoë didn’t buy the café,” José said 😀.\r\nOk.",
    "他买了书。<b>sold</b> & [SEP] \u200b \ud83d",
    "Kim sold " + "=" * 300,
    "Kim ate" + " ," * 600,
]


def spans(output):
    for sentence in output["sentences"]:
        yield from sentence["tokens"]
        for frame in sentence["frames"]:
            yield from [frame["target"], *frame["arguments"]]


def test_the_three_analyses(predictor):
    (sentence,) = predictor.predict_json({"text": "Kim sold the boat to Sam."})["sentences"]
    (frame,) = sentence["frames"]
    assert (frame["frame"], frame["lexical_unit"]) == ("Commerce_sell", "sell.v")
    assert [(argument["role"], argument["text"]) for argument in frame["arguments"]] == [
        ("Seller", "Kim"),
        ("Goods", "the boat"),
        ("Buyer", "to Sam"),
    ]
    assert {"head": 1, "dependent": 0, "label": "ARG1"} in sentence["dependencies"]
    assert sentence["tops"] == [1]
    assert sentence["tree"].startswith("(TOP (S (NP (NNP Kim)) (VP (VBD sold) (NP (DT the)")
    assert sentence["tokens"][1]["lemma"] == "sell"


@pytest.mark.parametrize("text", AWKWARD, ids=range(len(AWKWARD)))
def test_offsets_and_trees_fit_the_unchanged_text(predictor, text):
    output = predictor.predict_json({"text": text})
    assert output["text"] == text
    assert all(span["text"] == text[span["start"] : span["end"]] for span in spans(output))
    tokens = [[token["text"] for token in s["tokens"]] for s in output["sentences"]]
    assert "".join(map("".join, tokens)) == "".join(text.split())
    for sentence, words in zip(output["sentences"], tokens, strict=True):
        assert len(nltk.Tree.fromstring(sentence["tree"]).leaves()) == len(words) <= 500


def test_a_batch_gives_the_answers_of_its_inputs_alone(predictor):
    texts = ["Lee ate an apple in the kitchen on Monday.", "Go.", "", "Ana left. Kim sold it."]
    alone = [predictor.predict_json({"text": text}) for text in texts]
    assert_same(list(predictor.pipe(iter(texts), batch_size=3)), alone)


def test_given_targets_tags_and_frames_are_kept_in_order(predictor):
    targets = [{"tokens": [3], "frame": "Giving"}, {"start": 4, "end": 8}, {"tokens": [0, 2]}]
    value = {"tokens": ["Kim", "sold", "and", "ate"], "pos": list("ABCD"), "targets": targets}
    output = predictor.predict_json(value | {"id": 0, "meta": {"a": None}})
    (sentence,) = output["sentences"]
    assert (output["id"], output["meta"]) == (0, {"a": None})
    assert [token["pos"] for token in sentence["tokens"]] == list("ABCD")
    assert [frame["target"]["text"] for frame in sentence["frames"]] == [
        "ate",
        "sold",
        "Kim sold and",
    ]
    assert [frame["frame"] for frame in sentence["frames"][:2]] == ["Giving", "Commerce_sell"]


def test_no_targets_means_no_frames(predictor):
    output = predictor.predict_json({"text": "Kim sold it", "targets": []})
    assert output["sentences"][0]["frames"] == []


def test_an_analysis_is_predicted_afresh_on_its_own_targets(predictor):
    output = predictor.predict_json({"text": "Ana ate. Kim sold the boat."})
    edited = predictor.predict_json({"text": output["text"]})
    edited["sentences"][1]["frames"][0] |= {"frame": "Giving", "arguments": []}
    edited["sentences"][1]["dependencies"] = []
    assert predictor.predict_json(edited) == output


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ([], "expected a JSON object"),
        ({}, "exactly one of"),
        ({"text": "a", "tokens": ["a"]}, "exactly one of"),
        ({"text": 7}, "text: input should be a valid string"),
        ({"tokens": ["a"], "pos": []}, "one tag for each"),
        ({"tokens": ["a"] * 501}, "limit of 500 tokens"),
        ({"sentence": "a " * 501}, "limit of 500 tokens"),
        ({"text": "a" * 1_000_001}, "limit is 1,000,000"),
        ({"text": "a", "target": []}, "did you mean 'targets'"),
        ({"tokens": ["a"], "targets": [{"tokens": [1]}]}, "the last token is 0"),
        ({"tokens": ["a"], "targets": [{"tokens": [0], "frame": "Nope"}]}, "no frame 'Nope'"),
        ({"text": "Go on. Stop it.", "targets": [{"start": 3, "end": 11}]}, "across sentences"),
        ({"text": "a  b", "targets": [{"start": 1, "end": 2}]}, "covers no token"),
    ],
)
def test_a_bad_input_is_refused_with_its_cause(predictor, value, message):
    with pytest.raises(InputError, match=message):
        predictor.predict_json(value)
    bad, good = predictor.predict_batch_json([value, {"text": "Go"}])
    assert message in bad["error"] and good["text"] == "Go"

import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import nltk
import numpy as np
import pytest
import spacy
import torch
from spacy.tokens import Doc

from semparse_models.errors import InputError
from semparse_models.structures import Argument, Frame, Sentence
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
]
#: Its analyses tie, and a batch's rounding picks the winner, so compare only their scores.
RUN_ON = "Kim ate" + " ," * 600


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


@pytest.mark.parametrize("text", [*AWKWARD, RUN_ON], ids=range(len(AWKWARD) + 1))
def test_offsets_and_trees_fit_the_unchanged_text(predictor, text):
    output = predictor.predict_json({"text": text})
    assert output["text"] == text
    assert all(span["text"] == text[span["start"] : span["end"]] for span in spans(output))
    tokens = [[token["text"] for token in s["tokens"]] for s in output["sentences"]]
    assert "".join(map("".join, tokens)) == "".join(re.sub("</?b>|\u200b", "", text).split())
    for sentence, words in zip(output["sentences"], tokens, strict=True):
        assert len(nltk.Tree.fromstring(sentence["tree"]).leaves()) == len(words) <= 500


def test_a_batch_gives_the_answers_of_its_inputs_alone(predictor):
    texts = ["Lee ate an apple in the kitchen on Monday.", "Ana left. Kim sold it.", *AWKWARD]
    alone = [predictor.predict_json({"text": text}) for text in texts]
    assert_same(list(predictor.pipe(iter(texts), batch_size=3)), alone)


def test_a_batch_changes_the_scores_of_tied_trees_only_by_rounding(predictor, monkeypatch):
    decoder, scores = predictor._model.trees._decoder, []
    decode = decoder.trees

    def watched(batch):
        scores.extend(own.span_scores for own in batch)
        return decode(batch)

    monkeypatch.setattr(decoder, "trees", watched)
    texts = ["Lee ate an apple in the kitchen.", RUN_ON, "Kim sold the car to Ana and " * 40]
    sentences = [predictor.read({"text": text}).sentences[0] for text in texts]
    for batch in sentences, *([own] for own in sentences):
        predictor._model.parse(batch)
    for together, alone in zip(scores[:3], scores[3:], strict=True):
        kept = np.isfinite(together + alone)  # Rounding can also tip a span through the sieve.
        assert kept.any()
        np.testing.assert_allclose(together[kept], alone[kept], atol=1e-4)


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
    edited = predictor.predict_json({"text": "Ana ate. Kim sold the boat."})
    output = predictor.predict_json(edited)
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
        ({"text": "a", "target": [{"start": 0, "end": 1}]}, "did you mean 'targets'"),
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


def test_each_task_alone_gives_its_part_of_the_whole(predictor):
    text = "Lee left the book to Ana."
    (whole,) = predictor.predict_json({"text": text})["sentences"]
    for task, keys in {
        "frames": {"frames"},
        "dm": {"dependencies", "tops"},
        "trees": {"tree"},
    }.items():
        (output,) = predictor.pipe([text], tasks=[task])
        assert output["sentences"] == [{k: whole[k] for k in {"start", "end", "tokens", *keys}}]


def test_a_sentence_that_cannot_have_the_frames_is_not_encoded(predictor, monkeypatch):
    seen, encoder = [], predictor._model.encoder
    forward = encoder.forward
    monkeypatch.setattr(encoder, "forward", lambda own: seen.extend(own) or forward(own))
    texts = ["Ana ate an apple. Kim sold the boat.", "Lee left the harbour."]
    outputs = predictor.pipe(texts, frames=["Commerce_sell", "Giving"])
    names = [[f["frame"] for f in s["frames"]] for own in outputs for s in own["sentences"]]
    assert names[:2] == [[], ["Commerce_sell"]]
    assert names[2] in ([], ["Giving"])  # "left" may evoke that frame, or one that is not wanted.
    assert {own.text for own in seen} == {"Kim sold the boat.", texts[1]}


def test_rows_and_the_least_confidence(predictor):
    texts = ["Kim sold the boat.", {"text": 7}, {"id": "c", "text": "Ate", "meta": {"role": 1}}]
    texts[2]["targets"] = [{"start": 0, "end": 3, "frame": "Ingestion"}]
    seller, goods, bad, bare = predictor.rows(texts)
    assert [(own["id"], own["role"], own["argument_end"]) for own in (seller, goods)] == [
        (0, "Seller", 3),
        (0, "Goods", 17),
    ]
    assert bad.keys() == {"id", "error"} and (bare["id"], bare["input_role"]) == ("c", 1)
    frame = Frame(
        (0,), "F", None, (Argument("A", 1, 2), Argument("B", 2, 3)), None, 0.6, (0.4, 0.5)
    )
    sentence = Sentence.from_words("abc", frames=(frame, replace(frame, confidence=0.4)))
    (kept,) = (
        predictor.select(min_confidence=0.5).filtered(sentence, Sentence.from_words("abc")).frames
    )
    assert (kept.arguments, kept.argument_confidences) == (frame.arguments[1:], (0.5,))
    assert not list(predictor.rows(texts[:1], min_confidence=1))


def test_pipe_reads_no_further_than_it_must(predictor):
    texts = iter(["Go"] * 5)
    next(predictor.pipe(texts, batch_size=2))
    assert len(list(texts)) == 3


@pytest.mark.parametrize("has_sentences", [False, True])
def test_the_spacy_component_keeps_spacys_tokens(archive, has_sentences):
    nlp = spacy.blank("en")
    nlp.add_pipe("semparse", config={"model": str(archive)})
    words = ["Hm", ".", "\n", "Kim", "sold", "the boat", "to", "Sam", "."]
    starts = [word in ("Hm", "Kim") for word in words] if has_sentences else None
    doc, empty = nlp.pipe([Doc(nlp.vocab, words, sent_starts=starts), " "])
    doc = Doc(nlp.vocab).from_bytes(doc.to_bytes())
    assert [(own.label_, own.start, own.end) for own in doc.spans["frames"]] == [
        ("Commerce_sell", 4, 5)
    ]
    arguments = doc.spans["arguments"]
    assert (arguments[0].label_, arguments[0].text) == ("Seller", "Kim")
    assert arguments.attrs["frames"] == [0] * len(arguments.attrs["scores"])
    assert [token.text for token in doc] == words and not empty.spans["frames"]


def test_two_threads_give_the_answers_of_one_and_leave_torchs_cores_alone(predictor, monkeypatch):
    monkeypatch.setattr(predictor._model, "batch_words", 10)
    texts = [f"Kim sold {count} boats to Sam." for count in range(6)]
    before, parse, cores_seen, answers = torch.get_num_threads(), predictor._model.parse, [], []

    def watched(*arguments):
        cores_seen.append(torch.get_num_threads())
        return parse(*arguments)

    monkeypatch.setattr(predictor._model, "parse", watched)
    try:
        for cores in 1, 4:
            torch.set_num_threads(cores)
            answers.append(list(predictor.pipe(texts)))
        with ThreadPoolExecutor(1) as later:
            assert later.submit(torch.get_num_threads).result() == torch.get_num_threads() == 4
    finally:
        torch.set_num_threads(before)
    assert cores_seen == [1] * 6 + [2] * 6
    assert_same(*answers)

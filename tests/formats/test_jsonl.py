import json
from copy import deepcopy

import pytest

from semparse_models.errors import InputError
from semparse_models.formats import jsonl
from semparse_models.structures import Arc, Argument, Document, Frame, Sentence
from tests.support import SAMPLE, read, save, written

ANALYSIS = {
    "id": 0,
    "meta": {"page": None},
    "text": "😀 Kim ran",
    "sentences": [
        {
            "start": 2,
            "end": 9,
            "tokens": [
                {"text": "Kim", "start": 2, "end": 5, "lemma": "Kim", "pos": "NNP"},
                {"text": "ran", "start": 6, "end": 9, "lemma": "run", "pos": "VBD"},
            ],
            "frames": [
                {
                    "frame": "Motion",
                    "lexical_unit": "run.v",
                    "confidence": 0.5,
                    "target": {"text": "ran", "start": 6, "end": 9, "tokens": [1]},
                    "arguments": [
                        {
                            "role": "Theme",
                            "text": "Kim",
                            "start": 2,
                            "end": 5,
                            "tokens": [0],
                            "confidence": 0.25,
                        }
                    ],
                    "latent_arcs": [{"dependent": 0, "label": "ARG1"}],
                }
            ],
            "dependencies": [{"head": 1, "dependent": 0, "label": "ARG1"}],
            "tops": [1],
            "tree": "(TOP (S (NP (NNP Kim)) (VP (VBD ran))))",
        }
    ],
}


def test_every_key_is_read_and_written():
    document = jsonl.from_json(ANALYSIS)
    frame = Frame(
        (1,), "Motion", "run.v", (Argument("Theme", 0, 1),), (Arc(1, 0, "ARG1"),), 0.5, (0.25,)
    )
    assert document.sentences[0].frames == (frame,)
    assert jsonl.to_json(document) == ANALYSIS


def test_a_missing_key_is_not_annotated_and_an_empty_list_is_none():
    value = deepcopy(ANALYSIS)
    value["sentences"][0]["frames"] = []
    del value["sentences"][0]["dependencies"], value["sentences"][0]["tops"]
    document = jsonl.from_json(value)
    assert (document.sentences[0].frames, document.sentences[0].graph) == ((), None)
    assert jsonl.to_json(document) == value


@pytest.mark.parametrize(
    ("path", "name"),
    [("framenet#train", "framenet"), ("dm/train.sdp", "sdp"), ("trees/train.mrg", "brackets")],
)
def test_every_corpus_survives_a_round_trip(tmp_path, path, name):
    documents = read(SAMPLE / path, name)
    assert read(save(tmp_path / "a.jsonl", written(documents, "jsonl")), "jsonl") == documents


def test_a_document_is_one_line_whatever_its_text():
    word = "a\u2028b\x85c\ud83d"
    (line,) = written([Document.of(Sentence.from_words([word]))], "jsonl").splitlines()
    assert json.loads(line.encode())["text"] == word


def test_a_table_holds_no_control_characters():
    document = Document.of(Sentence.from_words(["\x1b[2J", "a\nb", "\u202e"]))
    assert written([document], "table") == "\\x1b[2J a b \\u202e\n\n"


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ('"tops": [1]', '"tops": [2]', "`tops` has token 2"),
        ('"tokens": [0]', '"tokens": [1]', "the argument Theme are 'ran'"),
        ('"head": 1', '"head": "1"', r"dependencies\[0\].head: input should be a valid integer"),
        ('"dependencies"', '"dependancies"', "did you mean 'dependencies'"),
        ("(VBD ran)", "(VBD sat)", "the tree has 'sat' where the token is 'ran'"),
        ("Kim ran", "Sam ran", "its offsets cover 'Sam'"),
        ('"id": 0', "'id': 0", "not JSON"),
        ('"id": 0', '"id": NaN', "not JSON"),
    ],
)
def test_a_wrong_entry_is_named_by_its_line(tmp_path, old, new, problem):
    line = json.dumps(ANALYSIS)
    with pytest.raises(InputError, match=f"a.jsonl:3: .*{problem}"):
        read(save(tmp_path / "a.jsonl", f"{line}\n\n{line.replace(old, new)}"), "jsonl")


def test_sentences_that_repeat_a_long_text_are_refused():
    whole = {"start": 0, "end": 100_000, "tokens": [{"start": 0, "end": 1}]}
    with pytest.raises(InputError, match="the sentences overlap"):
        jsonl.from_json({"text": "a" * 100_000, "sentences": [whole] * 11})

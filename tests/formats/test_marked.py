"""Annotation with no counting of characters: marks in brackets, and spans that are only text."""

import json

import pytest

from semparse_models.errors import InputError
from tests.support import SAMPLE, read, save, sentences, written


def frames_in(sentence):
    def words(tokens):
        return " ".join(sentence.words[token] for token in tokens)

    return [
        (
            frame.name,
            words(frame.target),
            {role: words(range(*at)) for role, *at in frame.arguments},
        )
        for frame in sentence.frames
    ]


def test_marks_give_frames_and_are_written_back(tmp_path):
    lines = (
        "[Mechanic: Kim] [*Repair: patched] [Device: the net] [*Repair: up] and left \\[sic\\].\n"
        "[Theme: Kim] patched the net up and [*Departing: left] \\[sic\\].\n"
        "The price is fixed.\n"
        "It works. [partial]\n"
    )
    path = save(tmp_path / "a.marked", lines)
    both, none, partial = sentences(path, "marked")
    assert both.text == "Kim patched the net up and left [sic]."
    assert frames_in(both) == [
        ("Repair", "patched up", {"Mechanic": "Kim", "Device": "the net"}),
        ("Departing", "left", {"Theme": "Kim"}),
    ]
    assert [(each.frames, each.partial) for each in (none, partial)] == [((), False), ((), True)]
    assert written(read(path, "marked"), "marked") == lines


def test_a_corpus_keeps_its_frames_through_the_format(tmp_path):
    documents = read(SAMPLE / "custom/repairs.jsonl", "jsonl")
    again = sentences(save(tmp_path / "a.marked", written(documents, "marked")), "marked")
    expected = [frames_in(sentence) for document in documents for sentence in document.sentences]
    assert list(map(frames_in, again)) == expected


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("[Mechanic: Kim [*Repair: fixed] it.", "Mechanic is never closed"),
        ("Kim [fixed] it.", "column 5 marks nothing"),
        ("[Mechanic: Kim] fixed it.", "no target"),
        ("Kim [*Repair: fixed] it and [*Departing: left].", "repeat the sentence"),
        ("Kim [*Repair: ] it.", "hold no words"),
    ],
)
def test_a_faulty_mark_is_refused_with_its_line(tmp_path, line, message):
    with pytest.raises(InputError, match=f"a.marked:2: .*{message}"):
        read(save(tmp_path / "a.marked", f"Fine.\n{line}\n"), "marked")


def with_device(folder, text, device):
    argument = {"role": "Device", "text": device}
    frame = {"frame": "Repair", "target": {"text": "fixed"}, "arguments": [argument]}
    return save(folder / "a.jsonl", json.dumps({"text": text, "frames": [frame]}))


def test_a_span_may_be_only_its_text(tmp_path):
    (sentence,) = sentences(with_device(tmp_path, "Kit fixed it with a kit.", "it"), "jsonl")
    assert frames_in(sentence) == [("Repair", "fixed", {"Device": "it"})]


@pytest.mark.parametrize("text", ["Kim fixed it and sold it.", "Kim fixed that."])
def test_a_text_that_does_not_occur_exactly_once_is_refused(tmp_path, text):
    with pytest.raises(InputError, match=r"a.jsonl:1: .*'it'"):
        read(with_device(tmp_path, text, "it"), "jsonl")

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
        "[Mechanic: Kim] [*Repair: patched] [Device: the net] [**Repair: up] and left \\[sic\\].\n"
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


def test_a_prefix_that_is_marked_apart_is_a_token(tmp_path):
    line = "[Buyer: The ex-boss] [Degree: over]-[*Pay: paid] [Time: pre]-[Event: war].\n"
    path = save(tmp_path / "a.marked", line)
    (sentence,) = sentences(path, "marked")
    roles = {"Buyer": "The ex-boss", "Degree": "over", "Time": "pre", "Event": "war"}
    assert frames_in(sentence) == [("Pay", "paid", roles)]
    assert written(read(path, "marked"), "marked") == line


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


@pytest.mark.parametrize(
    ("line", "events"),
    [
        (
            "[A: Ana] [*F: sold] [B: a van] and [A: Bo] [*F: leased] [B: a bus].",
            [("sold", {"A": "Ana", "B": "a van"}), ("leased", {"A": "Bo", "B": "a bus"})],
        ),
        (
            "[A: Ana] [*F: sold] [B: a van] as [A: Bo] [*F: leased] [B: a bus].",
            [("sold", {"A": "Ana", "B": "a van"}), ("leased", {"A": "Bo", "B": "a bus"})],
        ),
        (
            "[A: Ana] [*F: sold] [B: it] [**F: off], [A: Bo] [*F: gave] [B: one] [**F: away].",
            [("sold off", {"A": "Ana", "B": "it"}), ("gave away", {"A": "Bo", "B": "one"})],
        ),
    ],
)
def test_two_events_on_one_line_stay_apart(tmp_path, caplog, line, events):
    documents = read(save(tmp_path / "a.marked", f"\n{line}"), "marked")
    assert [event[1:] for event in frames_in(documents[0].sentences[0])] == events
    assert f"a.marked:2: the starred words are read as {len(events)} events" in caplog.text
    assert read(save(tmp_path / "b.marked", written(documents, "marked")), "marked") == documents


ONE_STAR_AFTER_A_GAP = [
    "Ana [*F: sold] [B: the van] and [B: the bus] [*F: off].",
    "Ana [*F: sold] [B: the van, and the bus] [*F: off] [B: that she owned].",
    "[T: Today] Ana [*F: sold] it [*F: off] [T: at noon].",
    "[A: Ana] [*F: kommt], wie gesagt, [*F: an].",
    "[B: [*F: post]] and telegraph [B: [*F: offices]]",
    "Ana [*F: turned] it on and [*F: off].",
    "[A: Ana] [*F: sold] [B: a van] after [*F: leasing] [B: a bus].",
]


def test_every_line_that_is_read_as_a_target_with_a_gap_is_named(tmp_path, caplog):
    found = sentences(save(tmp_path / "a.marked", "\n".join(ONE_STAR_AFTER_A_GAP)), "marked")
    assert len(found) == len(ONE_STAR_AFTER_A_GAP)
    for number, sentence in enumerate(found, start=1):
        (frame,) = sentence.frames
        assert len(frame.target) == 2
        assert f"a.marked:{number}: the starred words are read as one target" in caplog.text


@pytest.mark.parametrize(
    "line", [*ONE_STAR_AFTER_A_GAP, "[A: Ana] [*F: took] [B: it] [A: all] [**F: back] [B: home]."]
)
def test_what_we_write_is_read_back_the_same_with_no_warning(tmp_path, caplog, line):
    documents = read(save(tmp_path / "a.marked", line), "marked")
    caplog.clear()
    assert read(save(tmp_path / "b.marked", written(documents, "marked")), "marked") == documents
    assert len(documents[0].sentences[0].frames) == 1 and not caplog.text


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

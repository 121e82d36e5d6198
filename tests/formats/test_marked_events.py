import pytest

from semparse_models.errors import InputError
from semparse_models.formats import jsonl
from semparse_models.formats.corpora import marked_events
from semparse_models.formats.source import Report, Source
from semparse_models.formats.statuses import from_json, statuses_by_token
from semparse_models.structures import Sentence
from tests.support import save


def read(path):
    return list(marked_events.read(Source(path), Report()))


def marks(line, tmp_path):
    (document,) = read(save(tmp_path / "events.txt", line))
    (sentence,) = document.sentences
    return [
        (sentence.words[token], each.status, each.modality, each.cue)
        for token, each in statuses_by_token(sentence).items()
    ]


def test_a_mark_has_a_label_and_may_have_a_cue(tmp_path):
    line = (
        "Kim [said|A] that Lee didn't [go|N|n't], and may [fast-track|possible] for a [loan|thing]."
    )
    assert marks(line, tmp_path) == [
        ("said", "asserted", None, ()),
        ("go", "negated", None, (5,)),
        ("track", "uncertain", "possible", ()),
        ("loan", None, None, ()),
    ]


def test_the_cue_is_the_nearest_whole_occurrence(tmp_path):
    line = "No one came, and no one at all, nor a nobody, [left|n|No one]."
    assert marks(line, tmp_path) == [("left", "negated", None, (5, 6))]


def test_other_words_are_no_events_only_in_a_complete_file(tmp_path):
    lines = "# A comment\nIt [rained|A].\n\n# complete\nIt [snowed|A] \\[sic\\].\n"
    partial, complete = (each.sentences[0] for each in read(save(tmp_path / "a.txt", lines)))
    assert list(statuses_by_token(partial)) == [1]
    assert complete.text == "It snowed [sic]."
    flags = [each.is_event for each in statuses_by_token(complete).values()]
    assert flags == [word == "snowed" for word in complete.words]


def test_a_file_as_windows_saves_it_is_the_same(tmp_path):
    lines = "# complete\nThe café did not [open|N|not].\n"
    clean = read(save(tmp_path / "a/events.txt", lines).parent)
    for encoding in ("utf-8-sig", "utf-16"):
        (tmp_path / "a/events.txt").write_bytes(lines.replace("\n", " \r\n").encode(encoding))
        assert read(tmp_path / "a") == clean
    assert [jsonl.from_json(jsonl.to_json(each)) for each in clean] == clean


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("It [rained].", "column 4 marks nothing"),
        ("It [rained|maybe].", "a label is one of A, N, uncertain, future"),
        ("It never [rained|N|not].", "the cue 'not' is not in the sentence"),
        ("It did [rain|A|did].", "only a negated or uncertain event has a cue"),
        ("It [ |A] rained.", "holds no word"),
    ],
)
def test_a_faulty_line_is_named(tmp_path, line, message):
    with pytest.raises(InputError, match=f"events.txt:2: .*{message}"):
        read(save(tmp_path / "events.txt", f"It [rained|A].\n{line}\n"))


@pytest.mark.parametrize(
    "entry",
    [
        {"token": 2},
        {"token": 0, "status": "negated", "cue": [2]},
        {"token": 0, "status": "true"},
        {"token": 0, "status": "negated", "modality": "future"},
    ],
)
def test_faulty_json_is_refused(entry):
    with pytest.raises(InputError):
        from_json([entry], Sentence.from_words(["It", "rained"]))


def test_a_users_own_key_of_that_name_is_passed_over():
    assert statuses_by_token(Sentence.from_words(["Go"]).with_annotation("status", "done")) == {}

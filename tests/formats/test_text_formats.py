"""Prose, lines, CSV, the table, and the short form of JSON Lines."""

import io
import json
import random

import pytest

from semparse_models.data.splitting import split
from semparse_models.errors import InputError
from semparse_models.formats.codecs import WRITERS
from semparse_models.formats.corpora.ontology import read_ontology
from semparse_models.formats.source import Report
from semparse_models.structures import Argument, Document, Frame, Sentence
from tests.support import SAMPLE, read, save, sentences, written


def test_prose_becomes_lines_and_back(tmp_path):
    documents = read(save(tmp_path / "a.txt", "\nIt broke.  We\nfixed it.\n \n\nOk"), "text")
    assert written(documents, "lines") == "It broke.\nWe fixed it.\nOk\n"
    assert written(documents, "text") == "It broke. We fixed it.\n\nOk\n\n"
    assert len(sentences(save(tmp_path / "b.txt", "It broke. We fixed it.\n\n"), "lines")) == 1


@pytest.mark.parametrize("word", ["=A1", "+1+1", "-2+3", "@SUM", "\t=1", " =1", "＝1"])
def test_no_cell_is_a_formula(word):
    sentence = Sentence.from_words([word], frames=(Frame((0,), "F"),))
    assert written([Document.of(sentence, word)], "csv").count(f"'{word}") == 3


def test_a_table_has_colour_only_on_a_terminal_and_only_its_own(monkeypatch):
    frame = Frame((0, 2), "F", None, (Argument("R", 1, 2),), None, 0.5, (0.25,))
    documents = [Document.of(Sentence.from_words(["pick", "\x1b[9m", "up"], frames=(frame,)))]
    plain = "pick \\x1b[9m up\n  F     50%  pick … up\n  - R   25%  \\x1b[9m\n\n"
    assert written(documents, "table") == plain
    monkeypatch.delenv("NO_COLOR", raising=False)
    screen = type("Screen", (io.StringIO,), {"isatty": lambda _: True})()
    WRITERS["table"](documents, screen)
    assert "\x1b[1;36mF" in screen.getvalue() and "\x1b[9m" not in screen.getvalue()


def marked(tmp_path, text, target, *arguments, report=None):
    frames = [{"frame": "F", "target": target, "arguments": list(arguments)}]
    path = save(tmp_path / "a.jsonl", json.dumps({"text": text, "frames": frames}))
    return sentences(path, "jsonl", report)


def test_offsets_find_their_tokens_and_join_the_sentences_that_they_cross(tmp_path):
    pieces, report = [{"start": 11, "end": 15}, {"start": 22, "end": 24}], Report()
    argument = {"role": "R", "start": 4, "end": 10, "text": "Yahoo!"}
    first, second = marked(tmp_path, "Hi. Yahoo! Picked 'it up", pieces, argument, report=report)
    assert (first.frames, first.partial) == ((), False)
    assert second.frames == (Frame((2, 5), "F", None, (Argument("R", 0, 2),)),)
    assert report.counts == {"spans moved to the edges of their tokens": 1}


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ({"start": 0, "end": 9}, "a text of 5 characters"),
        ({"start": 2, "end": 3}, "no words"),
        ({"start": 0, "end": 1, "text": "Go"}, "is 'Go', but covers 'G'"),
    ],
)
def test_wrong_offsets_are_refused(tmp_path, target, message):
    with pytest.raises(InputError, match=f"a.jsonl:1: the target of F .*{message}"):
        marked(tmp_path, "Go on", target)


def test_the_development_split():
    rare = Document.of(Sentence.from_words(["Rare"], frames=(Frame((0,), "Rare"),)))
    documents = [*read(SAMPLE / "custom/repairs.jsonl", "jsonl") * 2, rare]
    draws = set()
    for seed in range(20):
        train, dev = ({own.text for own in side} for side in split(documents, 0.25, seed))
        assert (len(train), len(dev)) == (30, 11) and "Rare" in train
        random.Random(seed).shuffle(documents)
        assert {own.text for own in split(documents, 0.25, seed)[1]} == dev
        draws.add(frozenset(dev))
    assert len(draws) == 20
    with pytest.raises(InputError, match="too few texts"):
        split([rare, rare], 0.5, 0)


def test_only_densely_annotated_sentences_say_what_is_no_target(tmp_path):
    assert {own.partial for own in sentences(f"{SAMPLE}/framenet#exemplars", "framenet")} == {True}
    some, none = (
        Document.of(Sentence.from_words("a", frames=f)) for f in ((Frame((0,), "F"),), ())
    )
    for others, expected in ((1, [False, True]), (2, [True] * 3)):
        path = save(tmp_path / "a.xml", written([some, *[none] * others], "framenet"))
        again = save(tmp_path / "a.jsonl", written(read(path, "framenet"), "jsonl"))
        assert [own.partial for own in sentences(again, "jsonl")] == expected


@pytest.mark.parametrize("roles", [["A"], {"A": "core "}])
def test_ways_to_say_that_a_role_is_core(tmp_path, roles):
    path = save(tmp_path / "a.json", json.dumps({"frames": {"F": {"roles": roles}}}))
    assert read_ontology(path).is_core("F", "A")

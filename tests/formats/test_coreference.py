"""The corpora of coreference, and mentions in JSON and CoNLL-U."""

import json
import re
from random import Random

import pytest

from semparse_models.errors import InputError
from semparse_models.formats import jsonl
from semparse_models.formats.coreference.gold import joined
from semparse_models.structures import Sentence
from semparse_models.structures.mentions import (
    COREFERENCE,
    FORMS,
    LABELS,
    Entity,
    Mention,
    Mentions,
    Quotation,
    mentions_of,
)
from tests.command_line import allennlp
from tests.support import ROOT, SAMPLE, read, save, written

GAP = """\
ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\tURL
one\t"Hi," Kim told Ana Lee. Then she left.\tshe\t29\tKim\t6\tFALSE\tAna Lee\t15\tTRUE\t-
"""
COREFUD = """\
# newdoc id = first
# global.Entity = eid-etype-head-other
1 Kim Kim PROPN _ _ 4 nsubj _ Entity=(e3-person-1(e1-person-1)
2 and and CCONJ _ _ 3 cc _ _
3 Lee Lee PROPN _ _ 1 conj _ Entity=(e2-person-1)e3)
4 sold sell VERB _ _ 0 root _ _
5 their they PRON _ _ 6 nmod:poss _ Entity=(e4-object-2(e3-person-1)
6 boat boat NOUN _ _ 4 obj _ Entity=e4)|SpaceAfter=No

# newdoc id = second
0.1 _ _ _ _ _ _ _ _ Entity=(e5-person-1)
1 Sold sell VERB _ _ 0 root _ _
1.1 _ _ _ _ _ _ _ _ Entity=(e6-object-2
2 boats boat NOUN _ _ 1 obj _ _
2.1 _ _ _ _ _ _ _ _ Entity=e6)
3 men man NOUN _ _ 1 obl _ Entity=(e7[1/2]-person-1)
4 to to ADP _ _ 5 case _ _
5 women woman NOUN _ _ 1 obl _ Entity=(e7[2/2]-person-1)
"""
LITBANK = {
    "dev.ids": "tale\n",
    "coref/tsv/tale.txt": 'Kim left the town .\n" I go .\nNow , " she said .\n',
    "coref/tsv/tale.ann": """\
MENTION\tT1\t0\t0\t0\t0\tKim\tPER\tPROP
MENTION\tT2\t0\t2\t0\t3\tthe town\tGPE\tNOM
MENTION\tT3\t2\t3\t2\t3\tshe\tPER\tPRON
COREF\tT1\tKim-0
COREF\tT3\tKim-0
""",
    "quotations/tsv/tale.ann": 'QUOTE\tQ1\t1\t0\t2\t2\t" I go . Now , "\nATTRIB\tQ1\tKim-0\n',
}


def with_tabs(text):
    lines = text.splitlines(keepends=True)
    return "".join(line if line[0] == "#" else line.replace(" ", "\t") for line in lines)


def described(document):
    """Each mention's words, entity, label, form and head."""
    return [
        (" ".join(s.words[start:end]), entity.number, label, form, head and s.words[slice(*head)])
        for s in document.sentences
        for start, end, entity, label, form, head, _ in mentions_of(s)
    ]


def litbank(folder, old="", new=""):
    for name, text in LITBANK.items():
        save(folder / name, text.replace(old, new))
    return read(f"{folder}#dev", "litbank")


def test_stories(tmp_path):
    text = """# A comment.
[Dr *Kim Lee*|P1 name] sold [[her|P1] \\[old\\] *boat*|T1].
#
["|P1 says]Go," said [she|P1].
#Document 2: another
[[Ana|P1 name] and [Tom|P2 name]|P3 group] left.
"""
    first, second = read(save(tmp_path / "a.txt", text), "stories")
    assert first.text == 'Dr Kim Lee sold her [old] boat.\n"Go," said she.'
    assert described(first) == [
        ("Dr Kim Lee", 0, "person", "name", ("Kim", "Lee")),
        ("her [ old ] boat", 1, "thing", "noun", ("boat",)),
        ("her", 0, "person", "pronoun", ("her",)),
        ("she", 0, "person", "pronoun", ("she",)),
    ]
    assert mentions_of(first.sentences[1]).quotations == (Quotation(0, 1, Entity(0)),)
    assert described(second)[0] == ("Ana and Tom", 2, "person", "group", None)
    assert "thing" not in mentions_of(first.sentences[0]).marked_labels
    first, _ = read(save(tmp_path / "a.txt", "# all things\n" + text), "stories")
    assert mentions_of(first.sentences[0]).marked_labels == LABELS


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("[Kim|P1 left.", "column 5 marks nothing"),
        ("[Kim left.", "never closed"),
        ("Kim|P1] left.", "marks nothing"),
        ("[Kim|X1] left.", "marks nothing"),
        ("[the *boat|T1] sank.", "one pair of stars"),
        ("[ |P1] left.", "holds no word"),
    ],
)
def test_a_bad_line_of_a_story(tmp_path, line, message):
    with pytest.raises(InputError, match=f"a.txt:2: .*{message}"):
        read(save(tmp_path / "a.txt", f"Fine.\n{line}\n"), "stories")


def test_gap(tmp_path):
    (document,) = read(save(tmp_path / "a.tsv", GAP + "\n"), "gap")
    assert [each[:2] for each in described(document)] == [("Kim", 0), ("Ana Lee", 1), ("she", 1)]
    assert document.id == "one" and mentions_of(document.sentences[0]).marked_labels == ()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\t", ",", "has no Text"),
        ("B-coref", "B-same", "has no B-coref"),
        ("\t29", "\t28", "does not have 'she' at the offset 28"),
        ("\t29", "\tsoon", "does not have 'she' at the offset soon"),
        ("TRUE", "1", "B-coref is TRUE or FALSE"),
    ],
)
def test_a_bad_row_of_gap(tmp_path, old, new, message):
    with pytest.raises(InputError, match=f"a.tsv:2: .*{message}"):
        read(save(tmp_path / "a.tsv", GAP.replace(old, new)), "gap")


def test_litbank(tmp_path):
    (document,) = litbank(tmp_path)
    assert described(document) == [
        ("Kim", 0, "person", "name", ("Kim",)),
        ("the town", 1, "place", "noun", None),
        ("she", 0, "person", "pronoun", ("she",)),
    ]
    assert [mentions_of(sentence).quotations for sentence in document.sentences] == [
        (),
        (Quotation(0, 4, Entity(0)),),
        (Quotation(0, 3, Entity(0), is_continued=True),),
    ]
    with pytest.raises(InputError, match="#train or #dev"):
        read(tmp_path, "litbank")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\tPER\tPRON", "", "3: a MENTION row has 9 columns"),
        ("PRON", "VERB", "3: a mention is PROP"),
        ("2\t3\t2\t3", "7\t3\t7\t3", "3: the excerpt has no span"),
        ("0\t2\t0\t3", "0\t2\t0\t9", "2: the excerpt has no span"),
        ("Q1\t1\t0", "Q1\tone\t0", "1: the excerpt has no span"),
    ],
)
def test_a_bad_row_of_litbank(tmp_path, old, new, message):
    with pytest.raises(InputError, match=f"tale.ann:{message}"):
        litbank(tmp_path, old, new)


def test_corefud(tmp_path):
    first, second = read(save(tmp_path / "a.conllu", with_tabs(COREFUD)), "corefud")
    assert (first.id, second.id) == ("first", "second")
    assert described(first) == [
        ("Kim and Lee", 2, "person", "group", None),
        ("Kim", 0, "person", "name", ("Kim",)),
        ("Lee", 1, "person", "name", ("Lee",)),
        ("their boat", 3, "object", "noun", ("boat",)),
        ("their", 2, "person", "pronoun", ("their",)),
    ]
    assert [each[:2] for each in described(second)] == [("boats", 0), ("women", 1)]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Entity=e4)", "_", ":1: a mention of e4 does not end"),
        ("(e4-object-2", "", ":1: a mention of e4 ends, and none has begun"),
        ("4 to to", "9 to to", ":10: word 9 follows word 3"),
        ("Entity=", "Other=", "this is not CorefUD"),
    ],
)
def test_bad_corefud(tmp_path, old, new, message):
    with pytest.raises(InputError, match=message):
        read(save(tmp_path / "a.conllu", with_tabs(COREFUD.replace(old, new))), "corefud")


def random_sentence(random, entities):
    """Its mentions nest, touch and cross, but CorefUD lets no two of one entity cross."""
    length, mentions = random.randint(1, 6), []
    for _ in range(random.randint(0, 6)):
        start, end = sorted(random.sample(range(length + 1), 2))
        first, entity = random.randrange(start, end), random.choice(entities)
        details = random.choice([*FORMS, None]), random.choice([(first, first + 1), None])
        confidence = random.choice([None, 0.5])
        new = Mention(start, end, entity, entity.type or "thing", *details, confidence)
        own = (each for each in mentions if each.entity == entity)
        if all(m.contains(new) or new.contains(m) or m.end <= start or end <= m.start for m in own):
            mentions.append(new)
    speaker = random.choice([*entities, None])
    quotations = random.choice([None, [], [Quotation(0, length, speaker, 0.25, length > 3)]])
    annotation = Mentions.of(mentions, quotations, LABELS[: random.randint(0, 4)])
    words = random.choices(["Kim", "sold", "(", "é", "-"], k=length)
    return Sentence.from_words(words).with_annotation(COREFERENCE, annotation)


def random_documents(seed):
    random = Random(seed)
    types = [*LABELS[:3], None]
    entities = [Entity(n, random.choice([None, "Kim"]), types[n]) for n in range(4)]
    return [
        joined([random_sentence(random, entities) for _ in range(random.randint(1, 3))], f"d{n}")
        for n in range(100)
    ]


def clusters(document):
    found = {}
    for index, sentence in enumerate(document.sentences):
        for start, end, entity, label, *_ in mentions_of(sentence):
            found.setdefault(entity.number, []).append((index, start, end, label))
    return sorted(found.values())


def test_round_trips(tmp_path):
    documents = random_documents(0)
    assert read(save(tmp_path / "a.jsonl", written(documents, "jsonl")), "jsonl") == documents
    again = read(save(tmp_path / "a.conllu", written(documents, "conllu")), "corefud")
    assert [each.id for each in again] == [each.id for each in documents]
    assert list(map(clusters, again)) == list(map(clusters, documents))


def test_the_parts_of_a_text_are_one_document_in_conllu(tmp_path):
    story, *_ = read(SAMPLE / "coreference/dev.txt", "stories")
    parts = [
        jsonl.to_json(joined([sentence], None)) | {"document_part": part}
        for part, sentence in enumerate(story.sentences)
    ]
    path = save(tmp_path / "a.jsonl", "\n".join(map(json.dumps, parts * 2)))
    result = allennlp("convert", path, "--from", "jsonl", "--to", "conllu")
    assert result.status == 0, result.err
    again = read(save(tmp_path / "a.conllu", result.out), "corefud")
    assert list(map(clusters, again)) == [clusters(story)] * 2
    assert "(d1e0-person-1)" in result.out and "(d2e0-person-1)" in result.out


def test_brackets_are_in_the_order_that_the_validator_of_ud_wants():
    spans = [(0, 2), (1, 3), (1, 2), (2, 3)]
    mentions = Mentions.of(Mention(*span, Entity(n), "time") for n, span in enumerate(spans))
    sentence = Sentence.from_words("abc").with_annotation(COREFERENCE, mentions)
    assert re.findall("Entity=(.*)", written([joined([sentence], None)], "conllu")) == [
        "(d1e0-time-2",
        "d1e0)(d1e1-time-2(d1e2-time-1)",
        "(d1e3-time-1)d1e1)",
    ]


def test_a_type_that_corefud_lacks_is_written_as_other():
    mention = Mention(0, 1, Entity(1, None, "sea-going"), "thing")
    sentence = Sentence.from_words(["It"]).with_annotation(COREFERENCE, Mentions((mention,)))
    assert "Entity=(d1e1-other-1)" in written([joined([sentence], None)], "conllu")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"entity": 9}, "the entity 9 is not in"),
        ({"head": {"tokens": [1]}}, "head lies outside"),
        ({"form": "verb"}, "form"),
        ({"tokens": [99]}, "token"),
    ],
)
def test_a_bad_mention_in_json(change, message):
    analysis = jsonl.to_json(read(SAMPLE / "coreference/dev.txt", "stories")[0])
    analysis["sentences"][0]["mentions"][0] |= change
    with pytest.raises(InputError, match=rf"sentences\[0\]: .*{message}"):
        jsonl.from_json(analysis)


def test_the_example_in_the_corpus_readme(tmp_path):
    readme = (ROOT / "semparse_experiments/corpora/stories/README.md").read_text()
    path = save(tmp_path / "a.txt", readme.split("```")[1].removeprefix("text"))
    (story,) = read(path, "stories")
    assert len(story.sentences) == 4

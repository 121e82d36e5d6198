"""Random records, and one way to write and read each format."""

import csv
import io
import json
from itertools import groupby

from predictors.files import feeds
from semparse_models.formats.codecs import READERS
from semparse_models.formats.corpora.ontology import read_ontology
from semparse_models.formats.grammars import berkeley, nltk_grammar
from semparse_models.formats.source import Source
from semparse_models.formats.tables.sheet import Sheet
from semparse_models.grammar.grammar import Grammar, Production
from semparse_models.structures import (
    Arc,
    Argument,
    Document,
    Frame,
    Graph,
    Ontology,
    Sentence,
    Tree,
)
from semparse_models.structures.spans import Span, Spans
from tests.support import read, written

WORDS = [
    "Kim",
    "sold",
    "café",
    "re\u0301sume\u0301",
    "(",
    ")",
    "#1",
    "<a>",
    "&amp;",
    '"',
    "'s",
    "\\",
]
WORDS += ["_", "+", "-", "猫", "😀", "a|b", "=1", "{", ",", "%"]
NAMES = ["A", "B_c", "É", "x&y"]


def _chains(draw, start, end):
    chains = {(start, end): " ".join(draw.choices(NAMES, k=draw.randint(1, 2)))}
    if end - start > 1:
        middle = draw.randrange(start + 1, end)
        for part in ((start, middle), (middle, end)):
            chains |= _chains(draw, *part) if draw.random() < 0.7 else {}
    return chains


def _frame(draw, length):
    edges = sorted(draw.sample(range(length + 1), 2 * draw.randint(0, (length + 1) // 2)))
    arguments = [Argument(draw.choice(NAMES), *edges[i : i + 2]) for i in range(0, len(edges), 2)]
    target = sorted(draw.sample(range(length), draw.randint(1, min(length, 2))))
    return Frame(tuple(target), draw.choice(NAMES), f"{draw.choice(WORDS)}.v", tuple(arguments))


def _proposition(draw, length):
    predicate = draw.randrange(length)
    spans = [(0, predicate), (predicate + 1, length)]
    arguments = [Argument(draw.choice(NAMES), start, end) for start, end in spans if start < end]
    return Frame((predicate,), f"{draw.choice(NAMES)}.01", arguments=tuple(arguments))


def document(draw):
    words = tuple(draw.choices(WORDS, k=(length := draw.randint(1, 7))))
    pairs = [(i, j) for i in range(length) for j in range(length) if i != j and draw.random() < 0.2]
    tags = tuple(draw.choices(["NN", "PRP$", ",", "É"], k=length))
    sentence = Sentence.from_words(
        words,
        tags=tags,
        frames=tuple(_frame(draw, length) for _ in range(draw.randint(1, 3))),
        propositions=(_proposition(draw, length),),
        graph=Graph(
            tuple(Arc(*own, draw.choice(NAMES)) for own in pairs), (draw.randrange(length),)
        ),
        tree=Tree.from_chains(_chains(draw, 0, length), tags, words),
    )
    return Document.of(sentence)


def ontology(draw):
    found = Ontology()
    for name in draw.sample(NAMES, 3):
        roles = {role: draw.choice(["Core", "Peripheral"]) for role in draw.sample(NAMES, 2)}
        found.add(name, roles, [f"{word}.n" for word in draw.sample(WORDS, 2)])
        found.relate(name, "excludes", [list(roles)])
        found.definitions[name] = " ".join(draw.choices(WORDS, k=4))
    return found


def grammar(draw, latent):
    phrases, tags = [("S", 0), ("VP", 0), ("VP", 1) if latent else ("NP", 0)], [("N", 0), ("V", 0)]
    rules = [Production(("ROOT", 0), (("S", 0),), 1.0)]
    for parent in phrases:
        pairs = {tuple(draw.choices(phrases + tags, k=2)) for _ in range(3)} | {tuple(tags)}
        rules += [Production(parent, own, 1 / len(pairs)) for own in sorted(pairs)]
    for tag in tags:
        rules += [Production(tag, word, 0.25) for word in draw.sample(WORDS, 4)]
    return Grammar.from_productions("ROOT", rules, [])


def _productions(own):
    return {(rule.parent, rule.children): round(rule.weight, 9) for rule in own.productions()}


#: What each format of sentences keeps, beside their words.
KEPT = {
    "jsonl": ("tags", "frames", "propositions", "graph", "tree"),
    "json": ("tags", "frames", "propositions", "graph", "tree"),
    "framenet": ("tags", "frames"),
    "semeval": ("frames",),
    "sdp": ("tags", "graph"),
    "brackets": ("tags", "tree"),
    "propbank": ("tags", "propositions", "tree"),
    "factuality": (),
    "marked": (),
    "tokens": (),
    "lines": (),
    "text": (),
}
#: These hold whole documents, and are in test_coreference.py.
_OF_COREFERENCE = ("corefud", "litbank", "gap", "stories")
assert {*KEPT, "conllu", "columns", *_OF_COREFERENCE} == READERS.keys()
FORMATS = [name for name in READERS if name not in _OF_COREFERENCE]
FORMATS += ["csv", "ontology", "nltk", "berkeley.grammar", "berkeley.lexicon"]


def _view(documents, name):
    if name == "marked":  # Neighbouring lines with the same text are one sentence.
        return [text for text, _ in groupby(own.text for own in documents)]
    if name in ("lines", "text"):
        return [own.text.strip() for own in documents]
    sentences = (s.marked_partial("frames", False) for own in documents for s in own.sentences)
    return [[getattr(own, key) for key in ("words", *KEPT[name])] for own in sentences]


def _with_spans(document, draw):
    """They may nest or cross."""
    (sentence,) = document.sentences
    ends = [sorted(draw.sample(range(len(sentence) + 1), 2)) for _ in range(3)]
    spans = Spans.of(Span(draw.choice(NAMES), *own) for own in ends)
    return Document.of(sentence.with_annotation("entities", spans))


def _words_and_spans(documents):
    sentences = (sentence for own in documents for sentence in own.sentences)
    return [(own.words, set(own.annotation("entities"))) for own in sentences]


def example(name, draw, path):
    """The text of a random file, and what `load` should give for it."""
    documents, stream = [document(draw) for _ in range(3)], io.StringIO()
    if name in KEPT:
        return written(documents, name), _view(documents, name)
    if name == "columns":
        documents = [_with_spans(own, draw) for own in documents]
        return written(documents, name), _words_and_spans(documents)
    if name == "conllu":
        return written(documents, name), [list(own.sentences[0].words) for own in documents]
    if name == "csv":
        csv.writer(stream, lineterminator="\n").writerows(
            [["n", "text"], *(["1", d.text] for d in documents)]
        )
        return stream.getvalue(), [own.text for own in documents]
    if name == "ontology":
        description = ontology(draw).to_json()
        return json.dumps(description, indent=1, ensure_ascii=False), description
    own = grammar(draw, latent=name != "nltk")
    if name == "nltk":
        nltk_grammar.write(own, stream)
        return stream.getvalue(), _productions(own)
    path.unlink(missing_ok=True)
    berkeley.write(own, path.with_name("berkeley"))
    text = path.with_name(name).read_text("utf-8")
    path.with_name(name).unlink()
    return text, _productions(own)


def _values(feed):
    values = [value for _, value in feed]
    for error in (own for own in values if isinstance(own, Exception)):
        raise error
    return values


def load(name, path):
    if name in KEPT:
        return _view(read(path, name), name)
    if name == "columns":
        return _words_and_spans(read(path, name))
    if name == "conllu":
        return [
            list(document.sentences[0].words)
            for document in _values(feeds.of_file(Source(path), name))
        ]
    if name == "csv":
        return [row["text"] for row in _values(Sheet(Source(path), "csv", "text"))]
    if name == "ontology":
        return read_ontology(path).to_json()
    return _productions(nltk_grammar.read(path) if name == "nltk" else berkeley.read(path))

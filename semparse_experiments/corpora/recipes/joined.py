"""The training sets that are annotated for several tasks, each as one file.

The encoder takes most of a training step, so a sentence teaches all its tasks for the cost of one.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from semparse_experiments.corpora.corpus import Corpus, read_documents, write_documents
from semparse_experiments.corpora.recipes.ewt import EWT
from semparse_experiments.corpora.recipes.gum import GUM
from semparse_models.formats.coreference import corefud
from semparse_models.formats.corpora import brackets, columns, conllu, factuality, propbank
from semparse_models.structures import Document, Sentence
from semparse_models.structures.documents import sentences_of
from semparse_models.structures.records import PROPBANK
from semparse_models.structures.spans import ENTITIES

#: The early release that has the training set marks other names as OTH, and later ones do not.
_NAME_LABELS = {"PER": "person", "ORG": "organization", "LOC": "place", "OTH": None}

_ByWords = dict[tuple[str, ...], Sentence]


def _by_words(documents: Iterable[Document]) -> _ByWords:
    return {sentence.words: sentence for sentence in sentences_of(documents)}


def _with_annotations(documents: Iterable[Document], *corpora: _ByWords) -> Iterator[Document]:
    """Each sentence gains the annotations of those that have the same tokens."""

    def joined(sentence: Sentence) -> Sentence:
        annotations: dict[str, Any] = {}
        for corpus in corpora:
            annotations |= corpus.get(sentence.words, sentence).annotations
        return sentence.with_annotations(annotations)

    for document in documents:
        yield replace(document, sentences=tuple(map(joined, document.sentences)))


def _with_ratings(sentence: Sentence, rated: _ByWords) -> Sentence:
    """A rating is lost if its word has no proposition."""
    events = rated[sentence.words].propositions if sentence.words in rated else None
    ratings = {event.target[0]: event.factuality for event in events or ()}
    propositions = (
        replace(proposition, factuality=ratings.get(proposition.target[0]))
        for proposition in sentence.propositions or ()
    )
    return sentence.with_annotation(PROPBANK, tuple(propositions))


def _with_our_labels(sentence: Sentence) -> Sentence:
    names = sentence.annotation(ENTITIES)
    return sentence.with_annotation(ENTITIES, names.relabelled(_NAME_LABELS))


def _web_treebank(folder: Path) -> Iterator[Document]:
    roles = _by_words(read_documents(propbank.read, folder / "train.gold_conll"))
    rated = _by_words(read_documents(factuality.read, folder / "train.factuality.jsonl"))
    names = _by_words(read_documents(columns.read, folder / "train.iob2"))
    return _with_annotations(
        read_documents(conllu.read, folder / "train.conllu"),
        {words: _with_ratings(sentence, rated) for words, sentence in roles.items()},
        {words: _with_our_labels(sentence) for words, sentence in names.items()},
    )


def _gum(folder: Path) -> Iterator[Document]:
    trees = _by_words(read_documents(brackets.read, folder / "train.mrg"))
    return _with_annotations(read_documents(corefud.read, folder / "train.conllu"), trees)


def _make(output: Path, web: Path, gum: Path) -> None:
    write_documents(output / "web.jsonl", _web_treebank(web))
    write_documents(output / "gum.jsonl", _gum(gum))


JOINED = Corpus(
    name="joined",
    summary="The training sets of ewt and gum, with all of a sentence's annotations together",
    licence="Those of ewt and gum",
    folder="joined",
    sources=(),
    make=_make,
    needs=(EWT, GUM),
)

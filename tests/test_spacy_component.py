"""The spaCy component's tokens, and the links between its spans."""

from dataclasses import replace

import pytest
import spacy
from spacy.tokens import Doc, DocBin

from semparse_models.structures import Argument, Frame
from semparse_models.text.words import normalize


def analysed(sentence):
    """Each verb's agent is the first word. Scores tell the verbs, and the two tasks, apart."""

    def frames(name, factuality, description, scale):
        return tuple(
            Frame(
                (place,),
                name,
                arguments=(Argument("Agent", 0, 1),),
                confidence=place / scale,
                argument_confidences=(place / scale / 2,),
                factuality=factuality,
                argument_descriptions=(description,),
            )
            for place, word in enumerate(sentence.words)
            if normalize(word) in ("bought", "purchased")
        )

    return sentence.with_annotations(
        {"frames": frames("Buying", None, None, 8), "propbank": frames("buy.01", 3, "buyer", 16)}
    )


@pytest.fixture
def read():
    """The words of each sentence that the model of `nlp` was given."""
    return []


@pytest.fixture
def nlp(archive, read, monkeypatch):
    def analyse(documents, _):
        read.extend(sentence.words for document in documents for sentence in document.sentences)
        return [
            replace(document, sentences=tuple(map(analysed, document.sentences)))
            for document in documents
        ]

    nlp = spacy.blank("en")
    component = nlp.add_pipe("semparse", config={"model": str(archive)})
    monkeypatch.setattr(component._predictor, "analyse", analyse)
    return nlp


def texts(doc, group):
    return [span.text for span in doc.spans[group]]


@pytest.mark.parametrize("has_sentences", [False, True])
def test_a_word_that_spacy_cuts_is_read_whole(nlp, read, has_sentences):
    if has_sentences:
        nlp.add_pipe("sentencizer", first=True)
    doc = nlp("It rained. Kim pur-\nchased it.")
    assert read == [("It", "rained", "."), ("Kim", "pur-\nchased", "it", ".")]
    assert [token.text for token in doc.spans["frames"][0]] == ["pur-", "\n", "chased"]


def test_words_that_spacy_joins_are_read_apart(nlp, read):
    doc = nlp(Doc(nlp.vocab, ["Kim Lee", "didn't", "say", "'bought'"]))
    assert read == [("Kim", "Lee", "did", "n't", "say", "'", "bought", "'")]
    assert (texts(doc, "frames"), texts(doc, "arguments")) == (["'bought'"], ["Kim Lee"])


def test_no_span_crosses_the_end_of_spacys_sentence(nlp, read):
    words = ["Kim", "pur-", "\n", "chased", "Lee", "bought", ".", "Ana", "bought"]
    spaces = [word not in ("pur-", "\n") for word in words]
    starts = [word in ("Kim", "chased") for word in words]
    doc = nlp(Doc(nlp.vocab, words, spaces, sent_starts=starts))
    assert read == [("Kim", "pur-\nchased"), ("Lee", "bought", ".", "Ana", "bought")]
    assert texts(doc, "frames") == ["pur-\n", "bought", "bought"]


def through_bytes(doc):
    return Doc(spacy.blank("en").vocab).from_bytes(doc.to_bytes())


def through_docbin(doc, store_user_data=True):
    stored = DocBin(docs=[doc], store_user_data=store_user_data).to_bytes()
    return next(DocBin().from_bytes(stored).get_docs(spacy.blank("en").vocab))


TEXT = "Kim bought and bought."


@pytest.mark.parametrize("copy", [Doc.copy, through_bytes, through_docbin])
def test_links_and_scores_survive_joining_and_storing(nlp, copy):
    doc = copy(Doc.from_docs(list(nlp.pipe([TEXT, "Nothing.", TEXT]))))
    arguments = [span._.semparse for span in doc.spans["arguments"]]
    assert [argument["target"] for argument in arguments] == list(doc.spans["frames"])
    assert [argument["score"] for argument in arguments] == [1 / 16, 3 / 16] * 2
    assert [span._.semparse["score"] for span in doc.spans["frames"]] == [1 / 8, 3 / 8] * 2
    last = doc.spans["propositions"][3]
    assert last._.semparse == {
        "score": 3 / 16,
        "factuality": 3,
        "description": None,
        "target": None,
    }
    assert doc.spans["proposition_arguments"][3]._.semparse == {
        "score": 3 / 32,
        "factuality": None,
        "description": "buyer",
        "target": last,
    }


def test_a_docbin_without_user_data_keeps_attrs_and_links(nlp):
    doc = through_docbin(nlp(TEXT), store_user_data=False)
    assert {name: group.attrs for name, group in doc.spans.items()} == {
        "frames": {"scores": [1 / 8, 3 / 8]},
        "arguments": {"scores": [1 / 16, 3 / 16], "frames": [0, 1]},
        "propositions": {"scores": [1 / 16, 3 / 16], "factuality": [3, 3]},
        "proposition_arguments": {
            "scores": [1 / 32, 3 / 32],
            "propositions": [0, 1],
            "descriptions": ["buyer", "buyer"],
        },
    }
    joined = Doc.from_docs([doc, doc])
    assert [span._.semparse["target"].start for span in joined.spans["arguments"]] == [1, 3, 6, 8]

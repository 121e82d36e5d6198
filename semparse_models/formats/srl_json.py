"""Propositions in the JSON of AllenNLP's old semantic role labeller, with BIO tags."""

from semparse_models.formats.jsonl import Json
from semparse_models.structures import Argument, Document, Frame, Sentence
from semparse_models.structures.records import PROPBANK

#: The task whose analyses the format holds.
TASK = PROPBANK


def _is_verb(sentence: Sentence, token: int) -> bool:
    """PropBank's predicates include nouns and adjectives, which the old labeller left out."""
    tag = sentence.tags and sentence.tags[token]
    return not tag or tag.startswith("VB")


def _labelled_spans(proposition: Frame) -> list[Argument]:
    """A particle apart from its verb is a `C-V`."""
    first, *later = proposition.target_runs()
    target = [Argument("V", *first), *(Argument("C-V", *run) for run in later)]
    return sorted([*target, *proposition.arguments], key=lambda span: span.start)


def _verb_json(sentence: Sentence, proposition: Frame) -> Json:
    tags, marked_words = ["O"] * len(sentence), list(sentence.words)
    for role, start, end in _labelled_spans(proposition):
        tags[start:end] = [f"B-{role}"] + [f"I-{role}"] * (end - start - 1)
        marked_words[start] = f"[{role}: {marked_words[start]}"
        marked_words[end - 1] += "]"
    verb = sentence.words[proposition.target[0]]
    return {"verb": verb, "description": " ".join(marked_words), "tags": tags}


def to_json(document: Document) -> Json:
    """The input is one sentence, or none if it is blank."""
    return {
        "verbs": [
            _verb_json(sentence, proposition)
            for sentence in document.sentences
            for proposition in sentence.propositions or ()
            if _is_verb(sentence, proposition.target[0])
        ],
        "words": [word for sentence in document.sentences for word in sentence.words],
    }

"""Labelled spans, such as names, as a list."""

from markupsafe import Markup

from semparse_models.drawing import explanations
from semparse_models.drawing.markup import tag
from semparse_models.structures import Sentence
from semparse_models.structures.spans import Span, Spans


def _entry(sentence: Sentence, span: Span) -> Markup:
    words = sentence.text[slice(*sentence.characters(span.start, span.end))]
    confidence = explanations.percentage(span.confidence)
    return tag(
        "div", "", tag("dt", "", span.label), tag("dd", "", tag("bdi", "", words), confidence)
    )


def draw(sentence: Sentence, spans: Spans) -> Markup:
    entries = [_entry(sentence, span) for span in spans]
    return tag("dl", "legend", *entries) if entries else tag("p", "note", "No spans.")

"""The small pieces that say what a label means, or how sure the model is of it."""

from collections.abc import Mapping
from functools import lru_cache

from markupsafe import Markup, escape

from semparse_models.drawing.glossary import opening_and_rest
from semparse_models.drawing.markup import tag

NO_DEFINITION = "No definition is at hand."
#: Labels and definitions recur, so the markup of this many is kept. `typed` keeps a plain string
#: apart from equal `Markup`, which is not escaped.
_cached = lru_cache(maxsize=4096, typed=True)


@_cached
def _small(text: str) -> Markup:
    return tag("small", "", text)


def percentage(confidence: float | None) -> Markup:
    return Markup() if confidence is None else _small(f" {confidence:.0%}")


def rounded(confidence: float | None) -> float | None:
    """For `data-confidence`, so that the threshold compares the number that the reader sees."""
    return None if confidence is None else round(confidence, 2)


@_cached
def breakable(name: str) -> Markup:
    """The name, with a chance to break the line after each underscore."""
    return Markup("_<wbr>").join(name.split("_"))


@_cached
def definition(text: str) -> Markup:
    """Its opening, with the rest folded away."""
    opening, rest = opening_and_rest(text)
    if not rest:
        return escape(opening)
    return f"{opening} " + tag("details", "rest", tag("summary", "", "More"), rest)


@_cached
def _entry(label: str, meaning: str) -> Markup:
    return tag("div", "", tag("dt", "", label), tag("dd", "", meaning))


def legend(meanings: Mapping[str, str | None], classes: str = "") -> Markup:
    """Each label beside its meaning. One that has no known meaning is left out."""
    entries = [_entry(label, meaning) for label, meaning in meanings.items() if meaning]
    return tag("dl", f"legend {classes}".strip(), *entries) if entries else Markup()

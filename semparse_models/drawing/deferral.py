"""Keeps a browser from building what is folded away, which is most of a long result.

A browser that runs scripts reads a `noscript` element as one string, and deferral.js builds it when
its fold opens. A browser that runs none shows the element's content like any other.
"""

from markupsafe import Markup

from semparse_models.drawing.markup import tag


def deferred(*children: str) -> Markup:
    """It must be a child of a `details` element, and hold nothing that the filters look for."""
    return tag("noscript", "", *children)


def undeferred(markup: Markup) -> Markup:
    """The same markup with nothing deferred. Users' text is escaped, so it holds no such tag."""
    return markup.replace("<noscript>", "").replace("</noscript>", "")

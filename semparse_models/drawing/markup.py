"""Builds HTML elements, and escapes every string that is not marked as `Markup`."""

from collections.abc import Iterable
from html import escape


class Markup(str):
    """A string that is already HTML, and so is not escaped again."""


def joined(children: Iterable[str]) -> Markup:
    return Markup(
        "".join(child if isinstance(child, Markup) else escape(child) for child in children)
    )


def tag(name: str, classes: str, *children: str, **attributes: object) -> Markup:
    """An attribute that is `None` is left out, and `_` in a name stands for `-`."""
    given = {"class": classes or None} | attributes
    pairs = (
        f' {key.replace("_", "-")}="{escape(str(value))}"'
        for key, value in given.items()
        if value is not None
    )
    return Markup(f"<{name}{''.join(pairs)}>{joined(children)}</{name}>")

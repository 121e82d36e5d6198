"""Builds HTML elements, and escapes every string that is not marked as `Markup`.

A sentence is hundreds of elements, so these functions avoid MarkupSafe's slower calls, which make
a new object for every string that they check.
"""

import re
from collections.abc import Iterable

from markupsafe import Markup, escape

_SPECIAL_CHARACTER = re.compile("[&<>'\"]")


def _escaped(text: str) -> str:
    return str(escape(str(text))) if _SPECIAL_CHARACTER.search(text) else text


def _content(children: Iterable[str]) -> str:
    return "".join([child if isinstance(child, Markup) else _escaped(child) for child in children])


def joined(children: Iterable[str]) -> Markup:
    """The children one after another, with no element around them."""
    return str.__new__(Markup, _content(children))


def tag(name: str, classes: str, *children: str, **attributes: object) -> Markup:
    """An attribute that is `None` is left out, and `_` in a name stands for `-`."""
    opening = f'{name} class="{_escaped(classes)}"' if classes else name
    for key, value in attributes.items():
        if value is not None:
            opening += f' {key.replace("_", "-")}="{_escaped(str(value))}"'
    return str.__new__(Markup, f"<{opening}>{_content(children)}</{name}>")

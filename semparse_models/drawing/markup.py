"""Builds HTML elements, and escapes every string that is not marked as `Markup`."""

from markupsafe import Markup, escape


def tag(name: str, classes: str, *children: str, **attributes: object) -> Markup:
    """An attribute that is `None` is left out, and `_` in a name stands for `-`."""
    given = {"class": classes or None} | attributes
    pairs = (
        f' {key.replace("_", "-")}="{escape(str(value))}"'
        for key, value in given.items()
        if value is not None
    )
    return Markup(f"<{name}{''.join(pairs)}>{''.join(map(escape, children))}</{name}>")

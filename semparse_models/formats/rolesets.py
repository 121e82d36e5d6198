"""PropBank's frame files: a folder of XML files, each with the rolesets of related lemmas."""

from pathlib import Path

from semparse_models.errors import InputError, located
from semparse_models.files import open_bytes
from semparse_models.formats.corpora.annotation_xml import Element, attribute, parse_xml_content
from semparse_models.formats.corpora.cache import cached
from semparse_models.formats.corpora.ontology import xml_files
from semparse_models.structures.rolesets import Alias, Role, Roleset, Rolesets

_EXAMPLE_START, _EXAMPLE_END = b"<example", b"</example>"


def _without_examples(content: bytes) -> bytes:
    """Cuts the examples out, but for their line ends, so that errors still name the right line.

    This is done before parsing because the examples in two of the published files, check.xml and
    rend.xml, are not well-formed XML.
    """
    *pieces, rest = content.split(_EXAMPLE_END)
    kept = []
    for piece in pieces:
        before, start_tag, example = piece.rpartition(_EXAMPLE_START)
        kept.append(before + b"\n" * example.count(b"\n") if start_tag else piece + _EXAMPLE_END)
    return b"".join([*kept, rest])


def _one_line(text: str | None) -> str:
    return " ".join((text or "").split())


def _numbered_roles(roleset: Element) -> dict[str, Role]:
    """A role whose number is `m` is a modifier that the roleset often has, and is left out."""
    roles: dict[str, Role] = {}
    for role in roleset.iter("role"):
        number = attribute(role, "n").strip()
        if number.isdecimal():
            description, function = _one_line(role.get("descr")), _one_line(role.get("f")).upper()
            links = dict.fromkeys(
                (attribute(link, "class"), _one_line(link.text))
                for link in role.iter("rolelink")
                if link.get("resource") == "FrameNet"
            )
            roles.setdefault(f"ARG{number}", Role(description, function, tuple(links)))
    return roles


def _roleset(element: Element) -> Roleset:
    aliases = [
        Alias("_".join(words), alias.get("pos", ""))
        for alias in element.iter("alias")
        if (words := (alias.text or "").split())
    ]
    # A few rolesets name a frame only in the links of their roles.
    framenet_frames = [
        attribute(link, "class")
        for link in (*element.iter("lexlink"), *element.iter("rolelink"))
        if link.get("resource") == "FrameNet"
    ]
    return Roleset(
        attribute(element, "id"),
        _one_line(element.get("name")),
        _numbered_roles(element),
        tuple(dict.fromkeys(aliases)),
        tuple(dict.fromkeys(framenet_frames)),
    )


def _from_xml(paths: list[Path]) -> Rolesets:
    rolesets = Rolesets()
    for path in paths:
        with open_bytes(path) as stream:
            content = _without_examples(stream.read())
        with located(path):
            for element in parse_xml_content(content, path).iter("roleset"):
                rolesets.add(_roleset(element))
    return rolesets


def read_rolesets(path: Path) -> Rolesets:
    """Reads a folder of frame files, the folder that holds it as `frames`, or one frame file."""
    if path.is_dir():
        files = xml_files(path) or xml_files(path / "frames")
        (value,) = cached("linked-rolesets", files, lambda: [_from_xml(files).to_json()])
        rolesets = Rolesets.from_json(value)
    else:
        rolesets = _from_xml([path])
    if not rolesets:
        remedy = "give the folder of PropBank's frame files, which holds sell.xml and the like"
        raise InputError(f"no roleset is defined here; {remedy}", path)
    return rolesets

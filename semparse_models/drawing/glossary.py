"""What a model knows about its own labels, and how a definition is cut to a readable length."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from semparse_models.structures.rolesets import Rolesets
from semparse_models.text.words import ENGLISH

#: An opening takes one more sentence while it has fewer characters than this.
_SHORTEST_OPENING = 50
_SENTENCE_BREAK = re.compile(r"(?<=[.!?:])(?<!e\.g\.)(?<!i\.e\.)(?<!\bcf\.)(?<!\bvs\.)\s+(?=[A-Z])")
#: FrameNet's example sentences are not kept, so the words that lead up to them point at nothing.
_LEAD_IN = re.compile(r"[\s,;(]*(?:\be\.g\.|\bas in|\bsuch as|\bfor example)?[\s,:]*$")
_ABOUT_EXAMPLES = re.compile(r"\bexamples?\b|\b(?:below|above)\b|(?::|e\.g\.)$")
_JARGON = {
    re.compile(r"\b(?:FE|[Ff]rame [Ee]lement)(s?)\b"): r"role\1",
    re.compile(r"\b(?:LU|[Ll]exical [Uu]nit)(s?)\b"): r"word\1",
    re.compile(r"\b([Aa])n (?=(?:role|word)\b)"): r"\1 ",
    re.compile(r" +(?=[.,;](?: |$))"): "",
}


@dataclass(frozen=True)
class Glossary:
    """The default is for analyses that come with no model, as in `allennlp convert`."""

    #: By the name of a frame or a roleset.
    definitions: Mapping[str, str] = field(default_factory=dict)
    #: By frame, and then by role.
    role_definitions: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    rolesets: Rolesets = field(default_factory=Rolesets)
    language: str = ENGLISH

    def of_role(self, frame: str | None, role: str) -> str | None:
        return self.role_definitions.get(frame or "", {}).get(role)


@lru_cache(maxsize=4096)
def opening_and_rest(definition: str) -> tuple[str, str]:
    """The first sentence or two, in everyday words, and then whatever follows them."""
    for jargon, plain in _JARGON.items():
        definition = jargon.sub(plain, definition)
    opening, *rest = _SENTENCE_BREAK.split(definition)
    while rest and len(opening) < _SHORTEST_OPENING and not _ABOUT_EXAMPLES.search(rest[0]):
        opening += " " + rest.pop(0)
    if opening.endswith((":", "e.g.")):
        opening = _LEAD_IN.sub("", opening) + "."
    return opening, " ".join(rest)

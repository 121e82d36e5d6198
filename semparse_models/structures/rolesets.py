"""PropBank's rolesets: the senses of predicates, each with its own numbered roles."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from semparse_models.structures.records import Frame

# A sense is a number, or two letters such as the LV of a light verb. One roleset in the frame
# files, up_creek-13, has a hyphen in place of the full stop.
_ROLESET_NAME = re.compile(r"(\S+)(?:\.[0-9]+|\.[A-Za-z]{2}|-[0-9]+)")
_NUMBERED_ROLE = re.compile(r"(?:[CR]-)*(ARG[0-9])(?:-.*)?")


def is_roleset_name(name: str) -> bool:
    """Whether it has the form of `sell.01` or `take.LV`."""
    return _ROLESET_NAME.fullmatch(name) is not None


def lemma_of_roleset(name: str) -> str:
    """`take_over` for `take_over.12`. A name with no sense is returned as it is."""
    match = _ROLESET_NAME.fullmatch(name)
    return match[1] if match else name


def numbered_role(label: str) -> str | None:
    """`ARG1` for `ARG1`, `C-ARG1` and `R-ARG1`. A modifier such as `ARGM-TMP` has none."""
    match = _NUMBERED_ROLE.fullmatch(label)
    return match[1] if match else None


def _lookup_form(lemma: str) -> str:
    return "_".join(lemma.lower().split())


class Role(NamedTuple):
    """`function` is a tag such as `PAG` (proto-agent) or `PPT` (proto-patient), or empty."""

    description: str
    function: str = ""
    #: Each is a frame, with its role that this one matches, in any letter case.
    framenet_roles: tuple[tuple[str, str], ...] = ()


class Alias(NamedTuple):
    """A lemma that can express a roleset, with `_` between its words.

    The commonest parts of speech are `v`, `n`, `j` (an adjective), `l` (a light verb with its
    noun) and `m` (another expression of several words). It is empty where it is not known.
    """

    lemma: str
    part_of_speech: str = ""


@dataclass(frozen=True, slots=True)
class Roleset:
    """`name` is as in `sell.01`, and the keys of `roles` are `ARG0`, `ARG1` and so on."""

    name: str
    definition: str = ""
    roles: Mapping[str, Role] = field(default_factory=dict, hash=False)
    aliases: tuple[Alias, ...] = ()
    framenet_frames: tuple[str, ...] = ()

    def role(self, label: str) -> Role | None:
        """The role of a label: the same for `ARG1`, `C-ARG1` and `R-ARG1`. A modifier has none."""
        return self.roles.get(numbered_role(label) or "")


def _role_to_json(role: Role) -> list[Any]:
    return [role.description, role.function, *map(list, role.framenet_roles)]


def _role_from_json(description: str, function: str, *links: list[str]) -> Role:
    return Role(description, function, tuple((frame, role) for frame, role in links))


class Rolesets:
    """The rolesets of some frame files, to be looked up by name or by lemma."""

    def __init__(self, rolesets: Iterable[Roleset] = ()) -> None:
        self._by_name: dict[str, Roleset] = {}
        self._names_by_lemma: dict[str, set[str]] = {}
        self._names_by_first_word: dict[str, set[str]] = {}
        for roleset in rolesets:
            self.add(roleset)

    def __len__(self) -> int:
        return len(self._by_name)

    def __iter__(self) -> Iterator[Roleset]:
        return iter(self._by_name.values())

    def __contains__(self, name: object) -> bool:
        return name in self._by_name

    def __getitem__(self, name: str) -> Roleset:
        return self._by_name[name]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rolesets) and self._by_name == other._by_name

    def add(self, roleset: Roleset) -> None:
        """A roleset that is already known keeps what it has, and gains any new aliases."""
        if known := self._by_name.get(roleset.name):
            aliases = tuple(dict.fromkeys(known.aliases + roleset.aliases))
            roleset = replace(known, aliases=aliases)
        self._by_name[roleset.name] = roleset
        lemmas = [lemma_of_roleset(roleset.name), *(alias.lemma for alias in roleset.aliases)]
        for lemma in map(_lookup_form, lemmas):
            first_word = lemma.partition("_")[0]
            self._names_by_lemma.setdefault(lemma, set()).add(roleset.name)
            self._names_by_first_word.setdefault(first_word, set()).add(roleset.name)

    def observe(self, name: str, lemma: str) -> None:
        """Records that a corpus gives a word of this lemma this roleset, which may be new."""
        if name not in self.starting_with(lemma):
            self.add(Roleset(name, aliases=(Alias(lemma),)))

    def of_lemma(self, lemma: str) -> list[str]:
        """The sorted names of the rolesets of exactly this lemma, such as `take` or `take over`.

        A roleset's lemmas are its aliases and the lemma in its name. Letter case is ignored.
        """
        return sorted(self._names_by_lemma.get(_lookup_form(lemma), ()))

    def starting_with(self, lemma: str) -> list[str]:
        """As `of_lemma`, but `take` also finds the rolesets of `take_over` and `take_part`."""
        longer = self._names_by_first_word.get(_lookup_form(lemma), set())
        return sorted(longer.union(self.of_lemma(lemma)))

    def role(self, name: str | None, label: str) -> Role | None:
        """As `Roleset.role`, and `None` too if the roleset is unknown."""
        roleset = self._by_name.get(name or "")
        return roleset.role(label) if roleset else None

    def description(self, name: str | None, label: str) -> str | None:
        """`Seller` for the `ARG0`, `C-ARG0` or `R-ARG0` of `sell.01`."""
        role = self.role(name, label)
        return role.description if role and role.description else None

    def with_descriptions(self, proposition: Frame) -> Frame:
        """The proposition, with the descriptions that its roleset has for its arguments."""
        descriptions = tuple(
            self.description(proposition.name, argument.role) for argument in proposition.arguments
        )
        return replace(
            proposition, argument_descriptions=descriptions if any(descriptions) else None
        )

    def definitions(self) -> dict[str, str]:
        """What each roleset means, by its name, for those that have a definition."""
        return {roleset.name: roleset.definition for roleset in self if roleset.definition}

    def to_json(self) -> dict[str, Any]:
        """Each name's `[definition, roles, aliases, FrameNet frames]`, without keys to be small."""
        return {
            roleset.name: [
                roleset.definition,
                {label: _role_to_json(role) for label, role in roleset.roles.items()},
                [list(alias) for alias in roleset.aliases],
                list(roleset.framenet_frames),
            ]
            for roleset in self
        }

    @classmethod
    def from_json(cls, value: Mapping[str, Any]) -> "Rolesets":
        """The inverse of `to_json`."""
        return cls(
            Roleset(
                name,
                definition,
                {label: _role_from_json(*role) for label, role in roles.items()},
                tuple(Alias(*alias) for alias in aliases),
                tuple(framenet_frames),
            )
            for name, (definition, roles, aliases, framenet_frames) in value.items()
        )

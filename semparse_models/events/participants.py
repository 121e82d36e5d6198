"""Who and what take part in an event: its arguments, and which are its agent and its patient."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter

from more_itertools import map_reduce

from semparse_models.events.clauses import active_subject, clause_of, voice_of
from semparse_models.events.heads import head_token
from semparse_models.events.referents import Referent, names_in, referents_of
from semparse_models.events.syntax import Phrase, Syntax
from semparse_models.structures import Frame
from semparse_models.structures.rolesets import Role, numbered_role


@dataclass(frozen=True)
class Participant:
    """An argument's pieces, as ranges of tokens."""

    pieces: tuple[range, ...]
    syntax: Syntax = field(compare=False, repr=False)

    @cached_property
    def referents(self) -> tuple[Referent, ...]:
        return referents_of(self.pieces[0], self.syntax)

    @property
    def heads(self) -> tuple[range, ...]:
        """The head of each of its conjuncts."""
        return tuple(referent.head for referent in self.referents)

    @property
    def head_names(self) -> list[str]:
        """What to count its conjuncts by, each once. The "'s" of "let's" is spelled out."""
        names = (name or self.syntax.written(head) for head, name, _ in self.referents)
        spelled = ("us" if name in ("'s", "’s") else name for name in names)
        return list(dict.fromkeys(part for name in spelled for part in name.split("; ")))

    @property
    def head(self) -> str:
        return "; ".join(self.head_names)

    @property
    def type(self) -> str | None:
        """That of all its conjuncts."""
        types = {referent.type for referent in self.referents}
        return types.pop() if len(types) == 1 else None

    @property
    def names(self) -> list[str]:
        return names_in(self.pieces, self.syntax)

    @property
    def is_named_elsewhere(self) -> bool:
        """Whether it is counted by words that it does not have, as a resolved pronoun is."""
        head, name, _ = self.referents[0]
        if name:
            return name not in self.names
        return not any(head.start in piece for piece in self.pieces)


def _pieces_by_role(frame: Frame | None, least: float) -> dict[str, list[range]]:
    """Of the arguments that have at least this confidence."""
    arguments = frame.with_arguments_reaching(least).arguments if frame else ()
    return map_reduce(arguments, attrgetter("role"), lambda each: range(each.start, each.end))


def frame_participants(frame: Frame | None, syntax: Syntax, least: float) -> dict[str, Participant]:
    pieces = _pieces_by_role(frame, least)
    return {role: Participant(tuple(spans), syntax) for role, spans in pieces.items()}


def proposition_participants(
    proposition: Frame | None, syntax: Syntax, least: float
) -> dict[str, Participant]:
    """`C-ARG1` continues `ARG1`. `R-ARG1`, a relative pronoun, stands in where that is missing."""
    pieces = _pieces_by_role(proposition, least)
    for role in [role for role in pieces if role.startswith("C-")]:
        pieces.setdefault(role.removeprefix("C-"), []).extend(pieces.pop(role))
    for role in [role for role in pieces if role.startswith("R-")]:
        pieces.setdefault(role.removeprefix("R-"), pieces.pop(role))
    return {role: Participant(tuple(spans), syntax) for role, spans in pieces.items()}


def agent_role(roles: Mapping[str, Role], is_adjective: bool = False) -> str:
    """The role of the agent is `ARG0`, even for one who only perceives or feels.

    A verb's roleset with no `ARG0` has `ARG1` for its agent, if that is marked as a proto-agent.
    """
    is_proto_agent = "ARG1" in roles and roles["ARG1"].function.upper() == "PAG"
    return "ARG1" if "ARG0" not in roles and is_proto_agent and not is_adjective else "ARG0"


def patient_role(
    agent: str, arguments: Mapping[str, Participant], verb: Phrase, syntax: Syntax
) -> str | None:
    """`ARG1`, or else the role of the verb's object, as of the `ARG2` in "helped the farmers"."""
    if agent != "ARG1" and "ARG1" in arguments:
        return "ARG1"
    undergoer = _object_or_passive_subject(verb, syntax)
    others = (role for role in arguments if numbered_role(role) or role == "ARGM-PRR")
    return next(
        (
            role
            for role in others
            if role != agent and undergoer and undergoer.head in arguments[role].pieces[0]
        ),
        None,
    )


def _object_or_passive_subject(verb: Phrase, syntax: Syntax) -> Phrase | None:
    if voice_of(verb.head, syntax) == "passive":
        return clause_of(verb, syntax).subject
    return verb.object if verb.is_verb else None


def _unless_among(agent: Participant, arguments: Mapping[str, Participant]) -> Participant | None:
    """One who already has another role in the proposition is not its agent too."""
    return None if any(agent.heads == other.heads for other in arguments.values()) else agent


def agent_of_frame(
    linked: str | None, roles: Mapping[str, Participant], arguments: Mapping[str, Participant]
) -> Participant | None:
    """What fills the frame's `linked` role, unless the proposition gives it another role."""
    agent = next((roles[name] for name in roles if name.lower() == linked), None)
    return _unless_among(agent, arguments) if agent else None


def subject_as_agent(
    verb: int, role: str, arguments: Mapping[str, Participant], syntax: Syntax
) -> Participant | None:
    """The subject of an active verb, where the analysis has no argument with the agent's role.

    A frame names no agent, and nor does a light verb. The model misses some in headlines and after
    brackets, and most of those that a gerund only implies.
    """
    subject = active_subject(verb, syntax)
    if subject is None or subject.label != "NP":
        return None
    proposition = syntax.proposition(verb)
    if proposition and not _may_lack_agent(proposition, role, subject, syntax):
        return None
    return _unless_among(Participant((subject.tokens,), syntax), arguments)


def _may_lack_agent(proposition: Frame, role: str, subject: Phrase, syntax: Syntax) -> bool:
    """Without an object, the subject may be the patient, as in "the hinge broke"."""
    verb, head = syntax.leaves[proposition.target[0]], head_token(subject.tokens, syntax)
    roles = syntax.roles(verb.head)
    is_settled = any(
        label == role or start <= head < end for label, start, end in proposition.arguments
    )
    return (not roles or role in roles) and verb.object is not None and not is_settled

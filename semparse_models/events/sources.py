"""Who says that an event happens: the speaker of the innermost quotation or report around it."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from semparse_models.events import participants
from semparse_models.events.heads import is_clause
from semparse_models.events.participants import Participant
from semparse_models.events.referents import sure_name
from semparse_models.events.syntax import CLAUSE_LABELS, Syntax
from semparse_models.structures import Frame
from semparse_models.structures.rolesets import numbered_role

#: FrameNet's frame for "according to".
_ATTRIBUTION = "Attributed_information"
#: FrameNet's frames in which someone says that something is so, or will be.
_REPORTING_FRAMES = {
    *("Affirm_or_deny", "Attributed_information", "Bragging", "Commitment", "Communication"),
    *("Communication_manner", "Communication_noise", "Communication_response", "Complaining"),
    *("Predicting", "Reasoning", "Reporting", "Reveal_secret", "Statement", "Telling", "Warning"),
    *("Convey_importance", "Estimating"),
}
#: How PropBank describes what is said.
_UTTERANCE = re.compile("utterance|testimony", re.IGNORECASE)
_SPEAKERS = ("Speaker", "Communicator", "Complainer", "Arguer", "Informer", "Medium", "Text")
_MESSAGES = ("Message", "Information", "Complaint", "Eventuality", "Content")


class _Report(NamedTuple):
    tokens: set[int]
    speaker: str


def _clause_around(token: int, syntax: Syntax) -> range:
    clauses = (each for each in syntax.leaves[token].ancestors() if each.label in CLAUSE_LABELS)
    return next((clause.tokens for clause in clauses), range(len(syntax.words)))


def _first(roles: dict[str, Participant], names: tuple[str, ...]) -> Participant | None:
    return next((roles[name] for name in names if name in roles), None)


def _is_saying(token: int, frame: Frame | None, syntax: Syntax) -> bool:
    """By its frame, or else by its roleset, since FrameNet lacks many words of saying."""
    if not _REPORTING_FRAMES.isdisjoint([frame.name] if frame else syntax.linked_frames(token)):
        return True
    has_utterance = any(_UTTERANCE.match(role.description) for role in syntax.roles(token).values())
    return has_utterance and syntax.description(token, "ARG0") != "hearer"


def _report(token: int, frame: Frame | None, syntax: Syntax) -> _Report | None:
    """The frame and the proposition each miss some of what is said, so both are used."""
    roles = participants.frame_participants(frame, syntax, 0)
    arguments = participants.proposition_participants(syntax.proposition(token), syntax, 0)
    if (speaker := arguments.pop("ARG0", None) or _first(roles, _SPEAKERS)) is None:
        return None
    said = [*message.pieces] if (message := _first(roles, _MESSAGES)) else []
    for role, argument in arguments.items():
        if numbered_role(role) and any(is_clause(piece, syntax) for piece in argument.pieces):
            said += argument.pieces
    if frame and frame.name == _ATTRIBUTION:
        said.append(_clause_around(token, syntax))
    return _Report(set().union(*said).difference([token], *speaker.pieces), speaker.head)


class Sources:
    """`is_negated` judges a word of saying. What nobody said has no source."""

    def __init__(self, syntax: Syntax, is_negated: Callable[[int], bool]) -> None:
        self._syntax = syntax
        reports = [*self._reported(is_negated), *self._quoted()]
        self._reports = sorted(reports, key=lambda report: len(report.tokens))

    def _reported(self, is_negated: Callable[[int], bool]) -> Iterator[_Report]:
        sentence = self._syntax.sentence
        frames = {frame.target[0]: frame for frame in sentence.frames or ()}
        for token in sorted({*frames, *(each.target[0] for each in sentence.propositions or ())}):
            if _is_saying(token, frame := frames.get(token), self._syntax):
                report = _report(token, frame, self._syntax)
                if report and not is_negated(token):
                    yield report

    def _quoted(self) -> Iterator[_Report]:
        mentions = self._syntax.mentions
        for start, end, speaker, confidence, _ in (mentions and mentions.quotations) or ():
            if name := sure_name(speaker, confidence):
                yield _Report(set(range(start, end)), name)

    def of(self, token: int) -> str | None:
        return next((each.speaker for each in self._reports if token in each.tokens), None)

"""The events of an analysed sentence: its propositions, each joined with any frame on its word."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from semparse_models.events.clauses import active_subject, is_auxiliary, voice_of
from semparse_models.events.heads import head_token
from semparse_models.events.pronouns import resolved_head
from semparse_models.events.status import Statuses
from semparse_models.events.syntax import Phrase, Syntax
from semparse_models.structures import Frame, Sentence
from semparse_models.structures.rolesets import Rolesets, numbered_role

#: PropBank's rolesets for the auxiliaries "be", "get", "have" and "do", and for those that serve as
#: modals: "have to" and "going to".
_AUXILIARY_ROLESETS = {"be.03", "get.03", "have.01", "do.01", "have.02", "go.13"}
#: A frame with less confidence than this is usually of another sense of its word.
_LEAST_PLAUSIBLE_CONFIDENCE = 0.1


class Participant(NamedTuple):
    """An argument's pieces, and its head, each as a range of tokens."""

    pieces: tuple[range, ...]
    head: range


@dataclass(frozen=True)
class Event:
    """At least one of `proposition` and `frame` is there. Positions are of tokens."""

    proposition: Frame | None
    frame: Frame | None
    target: tuple[int, ...]
    predicate: str
    confidence: float | None
    status: str
    cue: tuple[int, ...]
    voice: str | None
    agent: Participant | None
    patient: Participant | None
    time: Participant | None
    place: Participant | None
    #: The remaining numbered arguments, each with the description of its role.
    others: list[tuple[str, Participant]]
    #: The frame's arguments, by role.
    roles: dict[str, Participant]


def _agent_and_patient(
    roleset: str | None, rolesets: Rolesets, found: Collection[str]
) -> tuple[str, str | None]:
    """The roles that the frame files mark as proto-agent and proto-patient, or ARG0 and ARG1.

    They mark the ARG0 of some verbs, such as "reach", as a proto-patient, and it is still the one
    who acts. ARG1 also stands in for a proto-patient that is not among the `found` roles.
    """
    roles = rolesets[roleset].roles if roleset is not None and roleset in rolesets else {}

    def marked(function: str) -> list[str]:
        return [label for label in sorted(roles) if roles[label].function.upper() == function]

    agent, *_ = [*marked("PAG"), "ARG0"]
    patients = (role for role in [*marked("PPT"), "ARG1"] if role != agent and role in found)
    return agent, next(patients, None)


def _is_implausible(frame: Frame | None) -> bool:
    if frame is None or frame.confidence is None:
        return False
    return frame.confidence < _LEAST_PLAUSIBLE_CONFIDENCE


class _Finder:
    def __init__(self, syntax: Syntax, rolesets: Rolesets, min_confidence: float) -> None:
        self._syntax, self._rolesets = syntax, rolesets
        self._statuses, self._min_confidence = Statuses(self._syntax), min_confidence

    def is_auxiliary(self, token: int) -> bool:
        """By its roleset or by the tree."""
        proposition = self._syntax.proposition(token)
        has_auxiliary_roleset = proposition is not None and proposition.name in _AUXILIARY_ROLESETS
        return has_auxiliary_roleset or is_auxiliary(token, self._syntax)

    def is_main_verb(self, token: int) -> bool:
        return self._syntax.leaves[token].is_verb and not self.is_auxiliary(token)

    def _participants(self, analysis: Frame | None, is_proposition: bool) -> dict[str, Participant]:
        """By role. A relative pronoun stands in only where its antecedent was not found."""
        pieces: dict[str, list[range]] = {}
        for (role, start, end), confidence in analysis.rated_arguments() if analysis else ():
            if confidence is None or confidence >= self._min_confidence:
                name = role.removeprefix("C-") if is_proposition else role
                pieces.setdefault(name, []).append(range(start, end))
        for role in [role for role in pieces if is_proposition and role.startswith("R-")]:
            pieces.setdefault(role.removeprefix("R-"), pieces.pop(role))
        return {
            role: Participant(tuple(spans), resolved_head(spans[0], self._syntax))
            for role, spans in pieces.items()
        }

    def _subject_as_agent(
        self, verb: int, proposition: Frame | None, role: str
    ) -> Participant | None:
        """The subject of an active verb, where the analysis has no argument with the agent's role.

        A frame names no agent. The model misses some in headlines and after brackets, and most of
        those that a gerund only implies.
        """
        subject = active_subject(verb, self._syntax)
        if subject is None or subject.label != "NP":
            return None
        if proposition and not self._may_lack_agent(proposition, role, subject):
            return None
        return Participant((subject.tokens,), resolved_head(subject.tokens, self._syntax))

    def _may_lack_agent(self, proposition: Frame, role: str, subject: Phrase) -> bool:
        """Without an object, the subject may be the patient, as in "the hinge broke"."""
        name, verb = proposition.name or "", self._syntax.leaves[proposition.target[0]]
        head = head_token(subject.tokens, self._syntax)
        takes_role = name not in self._rolesets or role in self._rolesets[name].roles
        has_object = any(phrase.label == "NP" for phrase in verb.later_siblings())
        is_settled = any(
            label == role or start <= head < end for label, start, end in proposition.arguments
        )
        return takes_role and has_object and not is_settled

    def event(self, proposition: Frame | None, frame: Frame | None, rated: Frame) -> Event:
        """`rated` is the one of the two whose confidence the event has."""
        target = (proposition or rated).target
        roleset = proposition.name if proposition else None
        arguments = self._participants(proposition, is_proposition=True)
        roles = self._participants(frame, is_proposition=False)
        agent, patient = _agent_and_patient(roleset, self._rolesets, arguments)
        status, cue = self._statuses.of(target[0])
        return Event(
            proposition,
            frame,
            target,
            predicate=" ".join(map(self._syntax.lemma, target)),
            confidence=rated.confidence,
            status=status,
            cue=cue,
            voice=voice_of(target[0], self._syntax),
            agent=arguments.get(agent) or self._subject_as_agent(target[0], proposition, agent),
            patient=arguments.get(patient or ""),
            time=arguments.get("ARGM-TMP") or roles.get("Time"),
            place=arguments.get("ARGM-LOC") or roles.get("Place"),
            others=[
                (self._rolesets.description(roleset, role) or role, participant)
                for role, participant in sorted(arguments.items())
                if numbered_role(role) and role not in (agent, patient)
            ],
            roles=roles,
        )


def find_events(
    sentence: Sentence,
    rolesets: Rolesets,
    frames: Collection[str] | None = None,
    min_confidence: float = 0.0,
) -> list[Event]:
    """In the order of their words. With `frames`, only the events that have one of those.

    A sentence with no tree has none. `min_confidence` drops events, frames and arguments, but a
    status is read off the whole analysis, so that a doubtful "not" is not lost.
    """
    if sentence.tree is None or not (sentence.propositions or sentence.frames):
        return []

    def is_sure(analysis: Frame) -> bool:
        return analysis.confidence is None or analysis.confidence >= min_confidence

    finder = _Finder(Syntax(sentence, sentence.tree), rolesets, min_confidence)
    unjoined = [
        frame
        for frame in sentence.frames or ()
        if is_sure(frame) and (frames is None or frame.name in frames)
    ]
    events = []
    for proposition in sentence.propositions or ():
        if finder.is_auxiliary(proposition.target[0]):
            continue
        frame = next((frame for frame in unjoined if proposition.target[0] in frame.target), None)
        rated = proposition if frames is None else frame
        if rated and is_sure(rated):
            # Unless frames were asked for, the event shows only its roleset's confidence, beside
            # which an implausible frame would look sure.
            omits_frame = frames is None and _is_implausible(frame)
            events.append(finder.event(proposition, None if omits_frame else frame, rated))
            unjoined = [other for other in unjoined if other is not frame]
    events += [
        finder.event(None, frame, frame)
        for frame in unjoined
        if frames is not None or finder.is_main_verb(frame.target[0])
    ]
    return sorted(events, key=lambda event: event.target)

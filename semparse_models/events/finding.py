"""The events of an analysed sentence: its propositions, each joined with any frame on its word."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from semparse_models.events import participants, support_verbs
from semparse_models.events.clauses import voice_of
from semparse_models.events.eventhood import is_event
from semparse_models.events.participants import Participant
from semparse_models.events.status import Statuses
from semparse_models.events.syntax import Syntax
from semparse_models.structures import Frame, Sentence
from semparse_models.structures.rolesets import Rolesets, numbered_role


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


class _Finder:
    def __init__(self, syntax: Syntax, min_confidence: float) -> None:
        self._syntax, self._min_confidence = syntax, min_confidence
        self._light_verbs = support_verbs.light_verbs(syntax)
        self._statuses = Statuses(syntax)
        self._copulas = {
            adjective: proposition.target[0]
            for proposition in syntax.sentence.propositions or ()
            for adjective in support_verbs.predicative_adjectives(
                syntax.leaves[proposition.target[0]], syntax
            )
        }

    def _is_sure(self, analysis: Frame) -> bool:
        return analysis.confidence is None or analysis.confidence >= self._min_confidence

    def _arguments(self, token: int | None) -> dict[str, Participant]:
        proposition = None if token is None else self._syntax.proposition(token)
        if proposition is None:
            return {}
        return participants.proposition_participants(
            proposition, self._syntax, self._min_confidence
        )

    def _event(self, proposition: Frame | None, frame: Frame | None, rated: Frame) -> Event:
        """The event takes its confidence from `rated`, which is the proposition or the frame.

        A word that has a copula or a light verb shares that verb's status, time and place.
        """
        syntax, target = self._syntax, (proposition or rated).target
        word = syntax.leaves[target[0]]
        support = self._copulas.get(word.head, self._light_verbs.get(word.head))
        verb = word.head if support is None else support
        arguments = self._arguments(word.head) if proposition else {}
        of_support = self._arguments(support)
        roles = (
            participants.frame_participants(frame, syntax, self._min_confidence) if frame else {}
        )
        agent_role = participants.agent_role(syntax.roles(word.head), word.label.startswith("JJ"))
        patient_role = participants.patient_role(agent_role, arguments, word, syntax)
        agent, patient = arguments.get(agent_role), arguments.get(patient_role or "")
        if word.head in self._copulas:
            patient = patient or (None if agent else of_support.get("ARG1"))
        elif agent is None:
            subject = participants.subject_as_agent(verb, agent_role, syntax)
            is_another = subject and any(
                subject.heads == other.heads for other in arguments.values()
            )
            agent = None if is_another else subject
        modifiers = of_support | arguments
        status, cue = self._statuses.of(verb)
        return Event(
            proposition,
            frame,
            target,
            predicate=" ".join(map(syntax.lemma, target)),
            confidence=rated.confidence,
            status=status,
            cue=cue,
            voice=voice_of(word.head, syntax),
            agent=agent,
            patient=patient,
            time=modifiers.get("ARGM-TMP") or roles.get("Time"),
            place=modifiers.get("ARGM-LOC") or roles.get("Place"),
            others=[
                (syntax.description(word.head, role) or role, participant)
                for role, participant in sorted(arguments.items())
                if numbered_role(role) and role not in (agent_role, patient_role)
            ],
            roles=roles,
        )

    def predicates(self, frames: Collection[str] | None) -> Iterator[Event]:
        """An event for each predicate but the auxiliaries, or only for those with `frames`."""
        sentence = self._syntax.sentence
        unjoined = [
            frame
            for frame in sentence.frames or ()
            if self._is_sure(frame) and (frames is None or frame.name in frames)
        ]
        for proposition in sentence.propositions or ():
            if support_verbs.is_auxiliary(token := proposition.target[0], self._syntax):
                continue
            frame = next((frame for frame in unjoined if token in frame.target), None)
            rated = proposition if frames is None else frame
            if rated and self._is_sure(rated):
                yield self._event(proposition, frame, rated)
                unjoined = [other for other in unjoined if other is not frame]
        for frame in unjoined:
            word = self._syntax.leaves[frame.target[0]]
            is_main_verb = word.is_verb and not support_verbs.is_auxiliary(word.head, self._syntax)
            if frames is not None or is_main_verb:
                yield self._event(None, frame, frame)

    def events_among(self, predicates: list[Event]) -> Iterator[Event]:
        """Keeps the true events. The word that a copula or light verb supports replaces it."""
        listed = {predicate.target[0] for predicate in predicates}
        light_verbs = {verb for noun, verb in self._light_verbs.items() if noun in listed}
        for predicate in predicates:
            token = predicate.target[0]
            is_supported = token in self._copulas or token in self._light_verbs
            if adjectives := [each for each, copula in self._copulas.items() if copula == token]:
                unlisted = (adjective for adjective in adjectives if adjective not in listed)
                yield from (self._as_adjective(predicate, adjective) for adjective in unlisted)
            elif token not in light_verbs and (is_supported or is_event(token, self._syntax)):
                yield predicate

    def _as_adjective(self, copula: Event, adjective: int) -> Event:
        """The model gives some adjectives no proposition, so their event has the copula's."""
        lemma = self._syntax.lemma(adjective)
        return replace(copula, target=(adjective,), predicate=lemma, voice=None)


def find_events(
    sentence: Sentence,
    rolesets: Rolesets,
    frames: Collection[str] | None = None,
    min_confidence: float = 0.0,
    every_predicate: bool = False,
) -> list[Event]:
    """The events in word order. With `frames`, every predicate that evokes one is an event.

    A sentence with no tree has none. `min_confidence` drops events, frames and arguments, but a
    status is read off the whole analysis, so that a doubtful "not" is not lost.
    """
    if sentence.tree is None or not (sentence.propositions or sentence.frames):
        return []
    finder = _Finder(Syntax(sentence, sentence.tree, rolesets), min_confidence)
    events = list(finder.predicates(frames))
    if frames is None and not every_predicate:
        events = list(finder.events_among(events))
    return sorted(events, key=lambda event: event.target)

"""The events of an analysed sentence: its propositions, each joined with any frame on its word."""

from collections.abc import Collection, Iterable, Iterator, Set
from dataclasses import replace
from typing import NamedTuple

from semparse_models.events import participants, support_verbs
from semparse_models.events.clauses import voice_of
from semparse_models.events.compounds import one_event_for_each_word
from semparse_models.events.event import Event
from semparse_models.events.eventhood import is_event
from semparse_models.events.participants import Participant
from semparse_models.events.role_links import RoleLinks
from semparse_models.events.sources import Sources
from semparse_models.events.status import Statuses
from semparse_models.events.syntax import Syntax
from semparse_models.formats.statuses import statuses_by_token
from semparse_models.structures import Frame, Sentence
from semparse_models.structures.needs import every_token
from semparse_models.structures.rolesets import Rolesets, numbered_role
from semparse_models.structures.statuses import NEGATED, EventStatus


class _Predicate(NamedTuple):
    """What may become an event. It has a proposition, a frame, or both."""

    target: tuple[int, ...]
    confidence: float | None
    proposition: Frame | None
    frame: Frame | None


class _Finder:
    def __init__(self, syntax: Syntax, links: RoleLinks, min_confidence: float) -> None:
        self._syntax, self._links, self._min_confidence = syntax, links, min_confidence
        self._light_verbs = support_verbs.light_verbs_by_noun(syntax)
        self._copulas = support_verbs.copulas_by_adjective(syntax)
        self._learned, self._rules = statuses_by_token(syntax.sentence), Statuses(syntax)
        self._sources = Sources(syntax, lambda word: self._status(word, word).status == NEGATED)

    def predicates(self, frames: Collection[str] | None) -> Iterator[_Predicate]:
        """Every predicate but auxiliaries and punctuation, or only those of the `frames`."""
        sentence = self._syntax.sentence
        unjoined = [
            frame
            for frame in sentence.frames or ()
            if frame.reaches(self._min_confidence) and (frames is None or frame.name in frames)
        ]
        for proposition in sentence.propositions or ():
            token = proposition.target[0]
            is_word = any(map(str.isalnum, self._syntax.words[token]))
            if not is_word or support_verbs.is_auxiliary(token, self._syntax):
                continue
            frame = next((frame for frame in unjoined if token in frame.target), None)
            rated = proposition if frames is None else frame
            if rated and rated.reaches(self._min_confidence):
                yield _Predicate(proposition.target, rated.confidence, proposition, frame)
                unjoined = [other for other in unjoined if other is not frame]
        for frame in unjoined:
            word = self._syntax.leaves[frame.target[0]]
            is_main_verb = word.is_verb and not support_verbs.is_auxiliary(word.head, self._syntax)
            is_learned_event = word.head in self._learned and self._is_event(word.head)
            if frames is not None or is_main_verb or is_learned_event:
                yield _Predicate(frame.target, frame.confidence, None, frame)

    def events_among(self, predicates: list[_Predicate]) -> Iterator[Event]:
        """The word that a copula or a light verb supports takes that verb's place."""
        by_token = {predicate.target[0]: predicate for predicate in predicates}
        for adjective, copula in self._copulas.items():
            if adjective not in by_token and copula in by_token:  # It has the copula's proposition.
                event = self.event(by_token[copula], self._status(adjective, copula))
                event = replace(event, target=(adjective,), word=adjective, voice=None)
                yield replace(event, predicate=self._syntax.lemma(adjective))
        supports = {verb for noun, verb in self._light_verbs.items() if noun in by_token}
        for predicate in predicates:
            if (token := predicate.target[0]) in supports or token in self._copulas.values():
                continue
            if token in self._copulas or token in self._light_verbs or self._is_event(token):
                yield self.event(predicate)

    def _is_event(self, token: int) -> bool:
        """The model's answer, or else that of the rules."""
        learned = self._learned.get(token)
        return learned.is_event if learned else is_event(token, self._syntax)

    def _status(self, word: int, verb: int) -> EventStatus:
        """The model's answer for the word, or else for its verb, or else that of the rules."""
        for token in (word, verb):
            if token in self._learned and self._learned[token].status:
                return self._learned[token]
        (status, cue), proposition = self._rules.of(verb), self._syntax.proposition(word)
        rating = proposition.factuality if proposition else None
        return EventStatus(word, status=status, cue=cue, factuality=rating)

    def names_participant(self, predicate: _Predicate) -> bool:
        """Whether it is a noun that fills a role of its own frame, as "buyer" does."""
        token = predicate.target[-1]
        arguments = predicate.frame.arguments if predicate.frame else ()
        is_noun = self._syntax.tags[token].startswith("NN")
        return is_noun and any(start <= token < end for _, start, end in arguments)

    def _arguments(self, proposition: Frame | None) -> dict[str, Participant]:
        return participants.proposition_participants(
            proposition, self._syntax, self._min_confidence
        )

    def event(self, predicate: _Predicate, status: EventStatus | None = None) -> Event:
        """A word that has a copula or a light verb shares that verb's time and place."""
        syntax, (target, confidence, proposition, frame) = self._syntax, predicate
        word = syntax.leaves[target[0]]
        verb = self._copulas.get(word.head, self._light_verbs.get(word.head, word.head))
        roles = participants.frame_participants(frame, syntax, self._min_confidence)
        arguments = self._arguments(proposition)
        of_support = self._arguments(None if verb == word.head else syntax.proposition(verb))
        agent_role = participants.agent_role(syntax.roles(word.head), word.label.startswith("JJ"))
        patient_role = participants.patient_role(agent_role, arguments, word, syntax)
        agent, patient = arguments.get(agent_role), arguments.get(patient_role or "")
        if word.head in self._copulas:
            patient = patient or (None if agent else of_support.get("ARG1"))
        else:
            agent = agent or participants.subject_as_agent(verb, agent_role, arguments, syntax)
        role = syntax.roles(word.head).get(agent_role)
        linked = self._links.name_in(frame.name, role) if role and frame and frame.name else None
        agent = agent or participants.agent_of_frame(linked, roles, arguments)
        modifiers = of_support | arguments
        status = status or self._status(word.head, verb)
        return Event(
            proposition,
            frame,
            target,
            word.head,
            predicate=" ".join(map(syntax.lemma, target)),
            confidence=confidence,
            status=str(status.status),
            modality=status.modality,
            factuality=status.factuality,
            cue=status.cue,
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
            source=self._sources.of(word.head),
            agent_in_frame=linked,
        )


def possible_predicates(sentence: Sentence) -> Set[int]:
    """The tokens whose frames an event may show, if no frames are asked for by name."""
    if sentence.tree is None or sentence.propositions is None:
        return every_token(sentence)
    verbs = {token for token, tag in enumerate(sentence.tree.tags) if tag.startswith("VB")}
    return verbs | {proposition.target[0] for proposition in sentence.propositions}


def find_events(
    sentence: Sentence,
    rolesets: Rolesets,
    links: RoleLinks,
    frames: Collection[str] | None = None,
    min_confidence: float = 0.0,
    every_predicate: bool = False,
    frames_of_things: Collection[str] = (),
) -> list[Event]:
    """The events in word order. With `frames`, only those that evoke one of them.

    A sentence with no tree has none. `min_confidence` drops events, frames and arguments, but a
    status is read off the whole analysis, so that a doubtful "not" is not lost.
    """
    if sentence.tree is None or not (sentence.propositions or sentence.frames):
        return []
    syntax = Syntax(sentence, sentence.tree, rolesets)
    finder = _Finder(syntax, links, min_confidence)
    predicates = list(finder.predicates(frames))
    if every_predicate:
        events: Iterable[Event] = map(finder.event, predicates)
    elif frames is None:
        events = one_event_for_each_word(list(finder.events_among(predicates)), syntax)
    else:
        events = (
            finder.event(each)
            for each in predicates
            if (each.frame and each.frame.name in frames_of_things)
            or not finder.names_participant(each)
        )
    return sorted(events, key=lambda event: event.target)

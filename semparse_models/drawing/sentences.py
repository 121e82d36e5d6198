"""A sentence: its events, and folded under them its other analyses."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from markupsafe import Markup

from semparse_models.drawing import arcs, events, frames, participants, quoting, spans, trees
from semparse_models.drawing.deferral import Deferral
from semparse_models.drawing.glossary import Glossary
from semparse_models.drawing.markup import tag
from semparse_models.events.event import Event
from semparse_models.events.rows import EventTable
from semparse_models.formats.annotations import dependency_trees, span_sets
from semparse_models.structures import Sentence
from semparse_models.text.words import ENGLISH

_INTRODUCTIONS = {
    "Frames": "A frame is a kind of situation that a word calls up, with roles of its own.",
    "Propositions": "A proposition is one PropBank sense of a word, with its numbered roles.",
    "Spans": "Names, or other stretches of words, each with its label.",
    "Syntax": "Syntactic dependencies: an arrow leads from a word to each word that depends on it. "
    "Under each word is its part of speech.",
    "Graph": "Semantic dependencies (DM): an arrow leads from a word to one that it is about. "
    "A long arrow's label names the word where it starts.",
    "Tree": "Phrase structure: each phrase spans the words and the smaller phrases under it.",
}


class _View(NamedTuple):
    name: str
    content: Sequence[Markup]
    stand_ins: Iterable[Markup] = ()


def can_have_events(sentence: Sentence, glossary: Glossary) -> bool:
    """Whether it has the analyses that events are read off. The rules are for English."""
    has_predicates = sentence.frames is not None or sentence.propositions is not None
    return glossary.language == ENGLISH and sentence.tree is not None and has_predicates


def _views(
    sentence: Sentence, found: Sequence[Event], glossary: Glossary, deferral: Deferral
) -> Iterator[_View]:
    """A view for each analysis that the sentence has."""
    event_of = {analysis: event for event in found for analysis in (event.frame, event.proposition)}
    if sentence.frames is not None:
        rows = [
            frames.draw_frame(sentence, frame, event_of.get(frame), glossary, deferral)
            for frame in sentence.frames
        ]
        stand_ins = map(frames.stand_in, sentence.frames)
        yield _View("Frames", rows or [tag("p", "note", "No frames.")], stand_ins)
    if sentence.propositions is not None:
        rows = [
            frames.draw_proposition(
                sentence, proposition, event_of.get(proposition), glossary, deferral
            )
            for proposition in sentence.propositions
        ]
        yield _View("Propositions", rows or [tag("p", "note", "No propositions.")])
    if spans_by_task := span_sets(sentence):
        yield _View("Spans", [spans.draw(sentence, own) for own in spans_by_task.values()])
    if syntax := dependency_trees(sentence).values():
        yield _View("Syntax", [arcs.draw_tree(sentence.words, tree) for tree in syntax])
    if sentence.graph is not None:
        tops = dict.fromkeys(sentence.graph.tops, arcs.TOP)
        graph = arcs.draw("The DM graph", sentence.words, sentence.graph.arcs, tops)
        yield _View("Graph", [graph])
    if sentence.tree is not None:
        yield _View("Tree", [trees.draw(sentence.tree, sentence.words)])


def _folded(view: _View, deferral: Deferral, is_open: bool) -> Markup:
    introduction = tag("p", "note", _INTRODUCTIONS[view.name])
    return tag(
        "details",
        "view",
        tag("summary", "", view.name),
        deferral.defer(view.name, introduction, *view.content, stand_ins=view.stand_ins),
        data_view=view.name,
        open="" if is_open else None,
    )


def _targets(sentence: Sentence, found: Sequence[Event] | None) -> set[int]:
    if found is not None:
        return {token for event in found for token in event.target}
    analyses = (sentence.frames or ()) + (sentence.propositions or ())
    return {token for analysis in analyses for token in analysis.target}


def draw(
    sentence: Sentence, glossary: Glossary, table: EventTable, deferral: Deferral
) -> Iterator[Markup]:
    """Where there can be no events, the first of the other views is unfolded in their place."""
    found = table.events(sentence) if can_have_events(sentence, glossary) else None
    words = quoting.with_targets(sentence, 0, len(sentence), _targets(sentence, found))
    yield tag("h2", "", *words, dir="auto")
    for event in found or ():
        yield events.draw(sentence, event, glossary, deferral, prefers_frame=bool(table.roles))
    if found == []:
        yield tag("p", "note", "No event was found.")
    yield from participants.draw_mentions(sentence)
    predicates = replace(table, every_predicate=True).events(sentence) if found is not None else ()
    views = (
        _folded(view, deferral, is_open=found is None and place == 0)
        for place, view in enumerate(_views(sentence, predicates, glossary, deferral))
    )
    yield deferral.defer("views", tag("div", "views", *views))

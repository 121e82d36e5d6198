"""What a newcomer needs beside the analyses: the key to their marks, and whose labels they use."""

from collections.abc import Iterator, Sequence

from markupsafe import Markup

from semparse_models.drawing import events, statuses
from semparse_models.drawing.markup import tag
from semparse_models.events.event import Event
from semparse_models.structures import Sentence
from semparse_models.structures.statuses import MODALITIES, NEGATED, UNCERTAIN


def _entry(sample: Markup, meaning: str) -> Markup:
    return tag("li", "", sample, f" {meaning}")


def _event_entries(has_propositions: bool) -> Iterator[Markup]:
    yield _entry(tag("mark", events.WHO, "who"), "acts")
    yield _entry(tag("b", "target", "event"), "is what happens")
    if has_propositions:
        yield _entry(tag("mark", events.WHAT, "what"), "or whom it affects")
    yield _entry(tag("mark", events.SETTING, "when, where"), "")
    yield _entry(tag("mark", events.OTHER, "other roles"), "")
    yield _entry(statuses.badge(NEGATED), "said not to be so")
    yield _entry(statuses.badge(UNCERTAIN), "only possible or planned")


def _modality_and_source_entries(found: Sequence[Event]) -> Iterator[Markup]:
    """Only those that occur, since all of them would fill a phone's screen."""
    modalities = {event.modality for event in found if event.status == UNCERTAIN}
    for modality in filter(modalities.__contains__, MODALITIES):
        badge = statuses.badge(UNCERTAIN, modality=modality)
        yield _entry(badge, statuses.MODALITY_MEANINGS[modality])
    if any(event.source for event in found):
        yield _entry(statuses.source("…"), statuses.SOURCE_MEANING)


def draw(sentences: Sequence[Sentence], found: Sequence[Event] | None) -> Markup:
    """Empty if there are only graphs and trees, which have legends of their own.

    `found` is the sentences' events, or `None` if they can have none.
    """
    has_events = found is not None
    analyses = [
        analysis
        for sentence in sentences
        for analysis in (sentence.frames or ()) + (sentence.propositions or ())
    ]
    if not analyses:
        return Markup()
    if found is not None:
        entries = list(_event_entries(any(sentence.propositions for sentence in sentences)))
        entries += _modality_and_source_entries(found)
    else:
        entries = [
            _entry(tag("b", "target", "target"), "is the word that names a situation"),
            _entry(tag("mark", "c0", "role"), "is a part that someone or something plays in it"),
        ]
    if any(analysis.confidence is not None for analysis in analyses):
        meaning = "how sure the model is" + (" of the event" if has_events else "")
        entries.append(_entry(tag("span", "kind", "90%"), meaning))
    if has_events and any(sentence.frames for sentence in sentences):
        entries.append(_entry(tag("span", "kind", "Frame_name"), "the kind of situation"))
    entries.append(_entry(tag("b", "", "▸"), "opens a row, to explain it"))
    return tag("ul", "key", *entries, aria_label="Key")


def _link(text: str, address: str) -> Markup:
    return tag("a", "", text, href=address, rel="noreferrer")


def credit() -> Markup:
    return tag(
        "p",
        "note credit",
        "Unless a model has its own, the frames and their definitions are from ",
        _link("FrameNet", "https://framenet.icsi.berkeley.edu/"),
        " (International Computer Science Institute, CC BY 3.0; shortened and reworded here), and "
        "the senses and numbered roles are from ",
        _link("PropBank", "https://propbank.github.io/"),
        " (CC BY-SA 4.0). The graph's labels are DELPH-IN's, and the tree's the Penn Treebank's.",
    )

"""Coreference in JSON, both ways: a sentence's mentions, and the entities of its analysis.

Users' files have a `coreference` or `mentions` of their own, so ours are known by their shape.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import ValidationError

from semparse_models.errors import InputError
from semparse_models.formats import schema
from semparse_models.formats.json_annotations import present, span_to_json, start_and_end
from semparse_models.structures import Sentence
from semparse_models.structures.mentions import (
    COREFERENCE,
    LABELS,
    Entity,
    Mention,
    Mentions,
    Quotation,
    mentions_of,
)

#: The keys that a sentence has for this task.
KEYS = ("mentions", "quotations", "mention_labels")

Entities = Mapping[int, Entity]


def _has_our_shape(mentions: Any) -> bool:
    return isinstance(mentions, list) and all(
        isinstance(mention, dict) and "entity" in mention for mention in mentions
    )


def entities_in(analysis: Mapping[str, Any]) -> Entities | None:
    """By their numbers, or `None` if the analysis has no coreference of ours."""
    sentences = analysis.get("sentences")
    if COREFERENCE not in analysis or not isinstance(sentences, list):
        return None
    given = [
        each["mentions"] for each in sentences if isinstance(each, dict) and "mentions" in each
    ]
    try:
        entries = schema.EntityList.model_validate(analysis[COREFERENCE]).root
    except ValidationError:
        return None
    # An empty list has no shape to go by, so the mentions must show that they are ours.
    if not given or not (entries or all(map(_has_our_shape, given))):
        return None
    return {entry.entity: Entity(entry.entity, entry.name, entry.type) for entry in entries}


def _entity(number: int, entities: Entities) -> Entity:
    if number not in entities:
        raise InputError(f"the entity {number} is not in the analysis's `{COREFERENCE}`")
    return entities[number]


def _mention(entry: schema.MentionObject, sentence: Sentence, entities: Entities) -> Mention:
    start, end = start_and_end(entry, sentence, "a mention")
    head = start_and_end(entry.head, sentence, "a mention's head") if entry.head else None
    if head and not start <= head[0] < head[1] <= end:
        raise InputError("a mention's head lies outside it")
    entity = _entity(entry.entity, entities)
    return Mention(start, end, entity, entry.label, entry.form, head, entry.confidence)


def _quotation(entry: schema.QuotationObject, sentence: Sentence, entities: Entities) -> Quotation:
    speaker = None if entry.speaker is None else _entity(entry.speaker, entities)
    tokens = start_and_end(entry, sentence, "a quotation")
    return Quotation(*tokens, speaker, entry.confidence, entry.continued)


def mentions_from_json(keys: Mapping[str, Any], sentence: Sentence, entities: Entities) -> Mentions:
    entry = schema.validated(schema.MentionsObject, keys)
    quotations = None
    if entry.quotations is not None:
        quotations = [_quotation(each, sentence, entities) for each in entry.quotations]
    labels = LABELS if entry.mention_labels is None else tuple(entry.mention_labels)
    mentions = (_mention(each, sentence, entities) for each in entry.mentions)
    return Mentions.of(mentions, quotations, labels)


def _span(sentence: Sentence, start: int, end: int) -> dict[str, Any]:
    return span_to_json(sentence, start, end - 1) | {"tokens": list(range(start, end))}


def mentions_to_json(sentence: Sentence) -> dict[str, Any]:
    """Those of the `KEYS` that the sentence has."""
    if (annotation := mentions_of(sentence)) is None:
        return {}
    mentions = [
        present(
            label=label,
            **_span(sentence, start, end),
            entity=entity.number,
            form=form,
            head=head and _span(sentence, *head),
            confidence=confidence,
        )
        for start, end, entity, label, form, head, confidence in annotation
    ]
    quotations = [
        present(
            **_span(sentence, start, end),
            speaker=speaker and speaker.number,
            confidence=confidence,
            continued=is_continued or None,
        )
        for start, end, speaker, confidence, is_continued in annotation.quotations or ()
    ]
    labels = annotation.marked_labels
    return present(
        mentions=mentions,
        quotations=None if annotation.quotations is None else quotations,
        mention_labels=None if labels == LABELS else list(labels),
    )


def entities_to_json(sentences: Sequence[Sentence]) -> list[dict[str, Any]] | None:
    """Those that these sentences mention or quote, or `None` if they have no coreference."""
    annotations = list(filter(None, map(mentions_of, sentences)))
    by_number = {entity.number: entity for each in annotations for entity in each.entities()}
    entries = [
        {"entity": number, "name": name, "type": entity_type}
        for number, name, entity_type in map(by_number.__getitem__, sorted(by_number))
    ]
    return entries if annotations else None

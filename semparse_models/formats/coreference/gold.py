"""What the corpora of coreference share."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from semparse_models.structures import Document, Sentence
from semparse_models.structures.mentions import GROUP, ORGANIZATION, PERSON, PLACE, Entity, Mention

#: What a corpus marks in full, if it leaves out most things.
PEOPLE_AND_PLACES = (PERSON, ORGANIZATION, PLACE)


class Entities(dict[str, Entity]):
    """A document's entities by a corpus's own ids. Each is numbered when it is first asked for."""

    def __missing__(self, key: str) -> Entity:
        return self.setdefault(key, Entity(len(self)))


def with_groups(mentions: Sequence[Mention], words: Sequence[str]) -> list[Mention]:
    """A mention is a group if it starts with another, and ends in "and" and a third."""

    def is_group(outer: Mention) -> bool:
        inner = [each for each in mentions if outer.contains(each) and each is not outer]
        last_starts = {each.start for each in inner if each.end == outer.end}
        return any(each.start == outer.start for each in inner) and any(
            words[start - 1].lower() in ("and", "or") for start in last_starts
        )

    return [each._replace(form=GROUP, head=None) if is_group(each) else each for each in mentions]


def joined(sentences: Iterable[Sentence], id: Any) -> Document:
    """The document that has each sentence on a line."""
    placed, offset = [], 0
    for sentence in sentences:
        placed.append(replace(sentence, offset=offset))
        offset += len(sentence.text) + 1
    return Document("\n".join(sentence.text for sentence in placed), tuple(placed), id)

"""What we write in CoNLL-U's DEPS and MISC: the analyses that have no columns of their own."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from urllib.parse import quote

from semparse_models.formats.annotations import span_sets
from semparse_models.structures import Frame, Sentence
from semparse_models.structures.mentions import mentions_of

_SEPARATOR = re.compile(r"[\s|,:=%]")
#: Declares the fields of `Entity`, in each document that has any.
ENTITY_FIELDS = "# global.Entity = eid-etype-head\n"
#: The types that UD's validator allows.
_ENTITY_TYPES = (
    *("person", "place", "organization", "animal", "plant", "object", "substance", "time"),
    *("number", "abstract", "event"),
)
#: In the order in which they are written.
_MISC_KEYS = (
    "Entity",
    "Frame",
    "Role",
    "Roleset",
    "Factuality",
    "Arg",
    "ArgDescription",
    "Span",
    "DM",
    "SpaceAfter",
)


def _encoded(text: str) -> str:
    """Percent-encodes what separates the items of DEPS and MISC."""
    return _SEPARATOR.sub(lambda match: quote(match[0]), text)


def incoming_arcs(sentence: Sentence) -> list[list[str]]:
    """Each token's arcs in the DM graph. A top has an arc from the root, which is word 0."""
    incoming: list[list[str]] = [[] for _ in sentence.words]
    if graph := sentence.graph:
        arcs_from_root = [(-1, top, "root") for top in graph.tops]
        for head, dependent, label in sorted([*arcs_from_root, *graph.arcs]):
            incoming[dependent].append(f"{head + 1}:{_encoded(label)}")
    return incoming


def _frame_marks(
    frames: Sequence[Frame], target_key: str, role_key: str
) -> Iterator[tuple[int, str, str]]:
    """The token, key and value of each mark that some frames or propositions put in MISC.

    They are numbered from 1 in each sentence, and every value begins with that number.
    """
    for number, frame in enumerate(frames, start=1):
        for token in frame.target:
            yield token, target_key, f"{number}:{_encoded(frame.name or '?')}"
        if frame.factuality is not None:
            yield frame.target[0], "Factuality", f"{number}:{frame.factuality:z.2f}"
        for (role, start, end), _, description in frame.described_arguments():
            for token in range(start, end):
                yield token, role_key, f"{number}:{'B' if token == start else 'I'}-{_encoded(role)}"
            if description:
                yield start, "ArgDescription", f"{number}:{_encoded(description)}"


def _span_marks(sentence: Sentence) -> Iterator[tuple[int, str, str]]:
    """As `_frame_marks`, for the spans of every task."""
    spans = (span for spans in span_sets(sentence).values() for span in spans)
    for number, (label, start, end, _) in enumerate(spans, start=1):
        for token in range(start, end):
            yield token, "Span", f"{number}:{'B' if token == start else 'I'}-{_encoded(label)}"


class EntityMarks:
    """CorefUD's brackets for one text. An entity has one type, and an id unique in the file."""

    def __init__(self, text_number: int) -> None:
        self._prefix, self._types = f"d{text_number}e", dict[int, str]()

    def of(self, sentence: Sentence) -> Iterator[tuple[int, str, str]]:
        opening, single, closing = (defaultdict[int, str](str) for _ in range(3))
        for start, end, entity, label, _, head, _ in mentions_of(sentence) or ():
            key, head_place = f"{self._prefix}{entity.number}", (head[1] if head else end) - start
            own_type = next((t for t in (entity.type, label) if t in _ENTITY_TYPES), "other")
            bracket = f"({key}-{self._types.setdefault(entity.number, own_type)}-{head_place}"
            if end - start == 1:
                single[start] = f"{bracket})"
            else:
                opening[start] += bracket
                closing[end - 1] = f"{key}){closing[end - 1]}"
        for token in opening.keys() | single.keys() | closing.keys():
            # Ends come before beginnings, and a mention of one word is innermost.
            order = (closing, opening, single) if token in opening else (single, closing)
            yield token, "Entity", "".join(brackets[token] for brackets in order)


def misc_column(
    sentence: Sentence,
    spaces_after: Sequence[bool],
    dm_arcs: Sequence[Sequence[str]],
    entities: EntityMarks,
) -> list[str]:
    """The words of a multiword token leave `SpaceAfter` to that token's line."""
    marks = [
        *entities.of(sentence),
        *_frame_marks(sentence.frames or (), "Frame", "Role"),
        *_frame_marks(sentence.propositions or (), "Roleset", "Arg"),
        *_span_marks(sentence),
        *((token, "DM", arc) for token, arcs in enumerate(dm_arcs) for arc in arcs),
    ]
    joined = {token for start, end, _ in sentence.multiword_tokens for token in range(start, end)}
    for token, has_space in enumerate(spaces_after):
        if not has_space and token not in joined:
            marks.append((token, "SpaceAfter", "No"))
    values_by_token: list[dict[str, list[str]]] = [{} for _ in sentence.words]
    for token, key, value in marks:
        values_by_token[token].setdefault(key, []).append(value)
    return [
        "|".join(f"{key}={','.join(values[key])}" for key in _MISC_KEYS if key in values) or "_"
        for values in values_by_token
    ]

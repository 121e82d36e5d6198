"""Frames and propositions as spaCy's groups of spans, and the extension `Span._.semparse`.

`Doc.from_docs` drops a group's `attrs`, but keeps each span's `id` and extensions. So what is in
`attrs` is also stored with the spans, in a form that does not depend on their place in the `Doc`.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span, SpanGroup

from semparse_models.structures import Frame, Sentence
from semparse_models.structures.records import FRAMES, PROPBANK

#: The name of each group of targets, with the name of the group of their arguments.
_ARGUMENT_GROUPS = {"frames": "arguments", "propositions": "proposition_arguments"}


class _Placed(NamedTuple):
    """A frame or a proposition, with its spans on the `Doc`."""

    frame: Frame
    target: Span
    arguments: list[Span]


def _key(span: Span) -> str:
    """Tells apart the spans over the same characters, which share their extensions' values."""
    return f"{span.label_} {span.kb_id_} {span.id_}"


def store(span: Span, **values: Any) -> None:
    """Sets keys of `span._.semparse`."""
    span._.semparse_values = (span._.semparse_values or {}) | {_key(span): values}


def _target_of(argument: Span) -> Span | None:
    """An argument's `id_` is the number of characters from its start to its target's."""
    if not argument.id_.removeprefix("-").isdecimal():
        return None
    start = argument.start_char + int(argument.id_)
    for name in _ARGUMENT_GROUPS:
        targets = argument.doc.spans.get(name, ())
        index = bisect_left(targets, start, key=lambda target: target.start_char)
        while index < len(targets) and targets[index].start_char == start:
            if targets[index].label == argument.kb_id:
                return targets[index]
            index += 1
    return None


def _details(span: Span) -> dict[str, Any]:
    empty = dict.fromkeys(["score", "factuality", "description"])
    return empty | (span._.semparse_values or {}).get(_key(span), {}) | {"target": _target_of(span)}


Span.set_extension("semparse_values", default=None, force=True)
Span.set_extension("semparse", getter=_details, force=True)


def span_over(
    doc: Doc,
    sentence: Sentence,
    start: int,
    end: int,
    label: Any,
    has_sentences: bool,
    kb_id: Any = "",
) -> Span:
    """Widened to whole tokens of the `Doc`, and cut at the end of the `Doc`'s sentence."""
    offsets = (sentence.offset + offset for offset in sentence.characters(start, end))
    tokens = doc.char_span(*offsets, alignment_mode="expand")
    limit = tokens[0].sent.end if has_sentences else len(doc)
    return Span(doc, tokens.start, min(tokens.end, limit), label=label, kb_id=kb_id)


def _placed(doc: Doc, sentences: Sequence[Sentence], name: str) -> Iterator[_Placed]:
    """The analyses in the sentences' field `name`, in the order of their targets."""
    has_sentences = doc.has_annotation("SENT_START")
    for sentence in sentences:
        for frame in sorted(getattr(sentence, name) or (), key=lambda frame: frame.target[0]):
            extent = frame.target[0], frame.target[-1] + 1
            target = span_over(
                doc, sentence, *extent, frame.name, has_sentences, frame.lexical_unit or ""
            )
            arguments = [
                span_over(doc, sentence, start, end, role, has_sentences, frame.name)
                for role, start, end in frame.arguments
            ]
            yield _Placed(frame, target, arguments)


def _add_groups(doc: Doc, analyses: Sequence[_Placed], name: str) -> None:
    """A group of targets, and one of arguments, each with its target's index under `name`."""
    targets = SpanGroup(doc, name=name, attrs={"scores": []})
    arguments = SpanGroup(doc, name=_ARGUMENT_GROUPS[name], attrs={"scores": [], name: []})
    for frame, target, spans in analyses:
        for span, (_, score, description) in zip(spans, frame.described_arguments(), strict=True):
            span.id_ = str(target.start_char - span.start_char)
            store(span, score=score, description=description)
            arguments.append(span)
            arguments.attrs["scores"].append(score)
            arguments.attrs[name].append(len(targets))
        store(target, score=frame.confidence, factuality=frame.factuality)
        targets.append(target)
        targets.attrs["scores"].append(frame.confidence)
    doc.spans[targets.name], doc.spans[arguments.name] = targets, arguments


def add_frames(doc: Doc, sentences: Sequence[Sentence]) -> None:
    _add_groups(doc, list(_placed(doc, sentences, "frames")), "frames")


def add_propositions(doc: Doc, sentences: Sequence[Sentence]) -> None:
    found = list(_placed(doc, sentences, "propositions"))
    _add_groups(doc, found, "propositions")
    doc.spans["propositions"].attrs["factuality"] = [frame.factuality for frame, _, _ in found]
    doc.spans["proposition_arguments"].attrs["descriptions"] = [
        description for frame, _, _ in found for _, _, description in frame.described_arguments()
    ]


#: For each task whose analyses become groups of targets and arguments: what adds those groups.
GROUP_WRITERS = {FRAMES: add_frames, PROPBANK: add_propositions}

"""Each kind of annotation in JSON, both ways: spans, trees, graphs, frames and propositions."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, TypeVar

from semparse_models.errors import InputError
from semparse_models.formats import offsets, schema
from semparse_models.formats.corpora.brackets import format_tree, parse_tree, with_words
from semparse_models.formats.json_dependencies import dependency_tree_to_json
from semparse_models.structures import Arc, Argument, Frame, Graph, Sentence
from semparse_models.structures.dependencies import SYNTAX, DependencyTree
from semparse_models.structures.mentions import Mentions
from semparse_models.structures.spans import Span, Spans
from semparse_models.structures.statuses import MODALITIES, STATUSES
from semparse_models.structures.tree import Tree
from semparse_models.text.tokens import tokens_under

Value = TypeVar("Value")


def present(**values: Any) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value is not None}


def checked_token(sentence: Sentence, token: int, what: str) -> int:
    if token >= len(sentence):
        raise InputError(f"{what} has token {token}, and the last token is {len(sentence) - 1}")
    return token


def span_tokens(span: schema.SpanObject, sentence: Sentence, what: str) -> tuple[int, ...]:
    """The tokens of a span given by tokens, offsets or text, or by several if they agree."""
    characters = None
    if span.start is not None and span.end is not None:
        characters = (span.start - sentence.offset, span.end - sentence.offset)
    elif span.tokens is None and span.text is not None:
        characters = offsets.find_once(span.text, sentence.text, what)
    if span.tokens is not None:
        tokens = tuple(sorted({checked_token(sentence, token, what) for token in span.tokens}))
    elif characters is not None:
        tokens = tuple(tokens_under(sentence, *characters))
    else:
        raise InputError(f"{what} needs `tokens`, or `start` and `end`, or `text`")
    if not tokens:
        raise InputError(f"{what} covers no token")
    start, end = sentence.characters(tokens[0], tokens[-1] + 1)
    if characters not in (None, (start, end)) or span.text not in (None, sentence.text[start:end]):
        raise InputError(
            f"the tokens of {what} are {sentence.text[start:end][:60]!r}, from "
            f"{sentence.offset + start} to {sentence.offset + end}, and its `start`, `end` or "
            "`text` says otherwise; correct or remove what is wrong"
        )
    return tokens


def start_and_end(span: schema.SpanObject, sentence: Sentence, what: str) -> tuple[int, int]:
    tokens = span_tokens(span, sentence, what)
    if tokens[-1] - tokens[0] >= len(tokens):
        raise InputError(f"{what} has a gap; give each piece by itself")
    return tokens[0], tokens[-1] + 1


def span_to_json(sentence: Sentence, first: int, last: int) -> dict[str, Any]:
    start, end = sentence.characters(first, last + 1)
    offset = sentence.offset
    return {"text": sentence.text[start:end], "start": offset + start, "end": offset + end}


def spans_from_json(value: Any, sentence: Sentence) -> Spans:
    """The inverse of `spans_to_json`. A record is given back as it is."""
    if isinstance(value, Spans):
        return value
    return Spans.of(
        Span(span.label, *start_and_end(span, sentence, f"the span {span.label}"), span.confidence)
        for span in schema.validated(schema.SpanList, value).root
    )


def spans_to_json(spans: Spans, sentence: Sentence) -> list[dict[str, Any]]:
    return [
        present(
            label=label,
            **span_to_json(sentence, start, end - 1),
            tokens=list(range(start, end)),
            confidence=confidence,
        )
        for label, start, end, confidence in spans
    ]


def tree_from_json(value: Any, sentence: Sentence) -> Tree:
    """A tree is a string of brackets. A record is given back as it is."""
    if isinstance(value, Tree):
        return value
    if not isinstance(value, str):
        raise InputError("a tree is a string of brackets")
    return with_words(parse_tree(value), sentence.words)


def graph_from_json(value: Any, sentence: Sentence) -> Graph:
    """The inverse of `graph_to_json`. A record is given back as it is."""
    if isinstance(value, Graph):
        return value
    return graph_of(schema.validated(schema.GraphObject, value), sentence)


def graph_to_json(graph: Graph) -> dict[str, Any]:
    return {"dependencies": [arc._asdict() for arc in graph.arcs], "tops": list(graph.tops)}


def graph_of(entry: schema.SentenceObject | schema.GraphObject, sentence: Sentence) -> Graph:
    arcs: dict[tuple[int, int], Arc] = {}
    for arc in entry.dependencies or ():
        head = checked_token(sentence, arc.head, "a dependency")
        dependent = checked_token(sentence, arc.dependent, "a dependency")
        if arcs.setdefault((head, dependent), Arc(head, dependent, arc.label)).label != arc.label:
            raise InputError(f"two dependencies lead from token {head} to token {dependent}")
    tops = sorted({checked_token(sentence, top, "`tops`") for top in entry.tops or ()})
    return Graph(tuple(arcs.values()), tuple(tops))


def column_of(values: Iterable[Value | None]) -> tuple[Value | None, ...] | None:
    column = tuple(values)
    return column if any(value is not None for value in column) else None


def _target_and_arguments(
    entry: schema.FrameObject | schema.PropositionObject, sentence: Sentence
) -> Frame:
    """What frames and propositions have in common."""
    target = span_tokens(entry.target, sentence, "a target")
    arguments = [
        Argument(argument.role, *start_and_end(argument, sentence, f"the argument {argument.role}"))
        for argument in entry.arguments
    ]
    return Frame(
        target,
        entry.frame,
        entry.lexical_unit,
        tuple(arguments),
        confidence=entry.confidence,
        argument_confidences=column_of(argument.confidence for argument in entry.arguments),
    )


def frame_of(entry: schema.FrameObject, sentence: Sentence) -> Frame:
    frame = _target_and_arguments(entry, sentence)
    if entry.latent_arcs is None:
        return frame
    latent_arcs = tuple(
        Arc(frame.target[0], checked_token(sentence, arc.dependent, "a latent arc"), arc.label)
        for arc in entry.latent_arcs
    )
    return replace(frame, latent_arcs=latent_arcs)


def proposition_of(entry: schema.PropositionObject, sentence: Sentence) -> Frame:
    return replace(
        _target_and_arguments(entry, sentence),
        factuality=entry.factuality,
        status=entry.status if entry.status in STATUSES else None,
        modality=entry.modality if entry.modality in MODALITIES else None,
        argument_descriptions=column_of(argument.description for argument in entry.arguments),
    )


def _argument_json(
    argument: Argument, confidence: float | None, description: str | None, sentence: Sentence
) -> dict[str, Any]:
    return present(
        role=argument.role,
        description=description,
        **span_to_json(sentence, argument.start, argument.end - 1),
        tokens=list(range(argument.start, argument.end)),
        confidence=confidence,
    )


def frame_to_json(frame: Frame, sentence: Sentence) -> dict[str, Any]:
    """A frame or a proposition."""
    target = span_to_json(sentence, frame.target[0], frame.target[-1])
    latent_arcs = None
    if frame.latent_arcs is not None:
        latent_arcs = [
            {"dependent": arc.dependent, "label": arc.label} for arc in frame.latent_arcs
        ]
    return present(
        frame=frame.name,
        lexical_unit=frame.lexical_unit,
        confidence=frame.confidence,
        status=frame.status,
        modality=frame.modality,
        factuality=frame.factuality,
        target=target | {"tokens": list(frame.target)},
        arguments=[
            _argument_json(argument, confidence, description, sentence)
            for argument, confidence, description in frame.described_arguments()
        ],
        latent_arcs=latent_arcs,
    )


def other_annotations(sentence: Sentence) -> dict[str, Any]:
    """Those that a sentence's JSON has under their task's name, having no keys of their own."""
    to_json: dict[type, Callable[[Any], Any]] = {
        Graph: graph_to_json,
        Tree: format_tree,
        DependencyTree: dependency_tree_to_json,
        Spans: lambda spans: spans_to_json(spans, sentence),
    }
    return {
        task: to_json[type(annotation)](annotation) if type(annotation) in to_json else annotation
        for task, annotation in sentence.annotations.items()
        if task not in schema.TASKS_WITH_KEYS
        and not (task == SYNTAX and isinstance(annotation, DependencyTree))
        and not isinstance(annotation, Mentions)
    }

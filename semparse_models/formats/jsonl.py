"""JSON Lines: the predictor's output, and a corpus format that holds every kind of annotation."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import IO, Any, TypeVar

from semparse_models.errors import InputError, located
from semparse_models.files import lines_or_errors
from semparse_models.formats import json_array, offsets, schema
from semparse_models.formats.corpora.brackets import format_tree, parse_tree, with_words
from semparse_models.formats.json_dependencies import dependency_tree_of, dependency_tree_to_json
from semparse_models.formats.json_text import dumps, loads
from semparse_models.formats.source import Report, Source
from semparse_models.structures import Arc, Argument, Document, Frame, Graph, Sentence
from semparse_models.structures.dependencies import SYNTAX, DependencyTree
from semparse_models.structures.records import (
    DM,
    FRAMES,
    MAX_TEXT_LENGTH,
    PROPBANK,
    TREES,
    MultiwordToken,
)
from semparse_models.structures.spans import Span, Spans
from semparse_models.structures.statuses import MODALITIES, STATUSES
from semparse_models.structures.tree import Tree
from semparse_models.text.tokens import tokens_under
from semparse_models.text.words import ENGLISH

Json = dict[str, Any]
Value = TypeVar("Value")


def _within(sentence: Sentence, token: int, what: str) -> int:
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
        tokens = tuple(sorted({_within(sentence, token, what) for token in span.tokens}))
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


def _start_and_end(span: schema.SpanObject, sentence: Sentence, what: str) -> tuple[int, int]:
    tokens = span_tokens(span, sentence, what)
    if tokens[-1] - tokens[0] >= len(tokens):
        raise InputError(f"{what} has a gap; give each piece by itself")
    return tokens[0], tokens[-1] + 1


def _target_and_arguments(
    entry: schema.FrameObject | schema.PropositionObject, sentence: Sentence
) -> Frame:
    """What frames and propositions have in common."""
    target = span_tokens(entry.target, sentence, "a target")
    arguments = [
        Argument(
            argument.role, *_start_and_end(argument, sentence, f"the argument {argument.role}")
        )
        for argument in entry.arguments
    ]
    return Frame(
        target,
        entry.frame,
        entry.lexical_unit,
        tuple(arguments),
        confidence=entry.confidence,
        argument_confidences=_column(argument.confidence for argument in entry.arguments),
    )


def _frame(entry: schema.FrameObject, sentence: Sentence) -> Frame:
    frame = _target_and_arguments(entry, sentence)
    if entry.latent_arcs is None:
        return frame
    latent_arcs = tuple(
        Arc(frame.target[0], _within(sentence, arc.dependent, "a latent arc"), arc.label)
        for arc in entry.latent_arcs
    )
    return replace(frame, latent_arcs=latent_arcs)


def _proposition(entry: schema.PropositionObject, sentence: Sentence) -> Frame:
    return replace(
        _target_and_arguments(entry, sentence),
        factuality=entry.factuality,
        status=entry.status if entry.status in STATUSES else None,
        modality=entry.modality if entry.modality in MODALITIES else None,
        argument_descriptions=_column(argument.description for argument in entry.arguments),
    )


def spans_from_json(value: Any, sentence: Sentence) -> Spans:
    """The inverse of `spans_to_json`. A record is given back as it is."""
    if isinstance(value, Spans):
        return value
    return Spans.of(
        Span(span.label, *_start_and_end(span, sentence, f"the span {span.label}"), span.confidence)
        for span in schema.validated(schema.SpanList, value).root
    )


def spans_to_json(spans: Spans, sentence: Sentence) -> list[Json]:
    return [
        _present(
            label=label,
            **_span_json(sentence, start, end - 1),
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
    return _graph(schema.validated(schema.GraphObject, value), sentence)


def graph_to_json(graph: Graph) -> Json:
    return {"dependencies": [arc._asdict() for arc in graph.arcs], "tops": list(graph.tops)}


def _graph(entry: schema.SentenceObject | schema.GraphObject, sentence: Sentence) -> Graph:
    arcs: dict[tuple[int, int], Arc] = {}
    for arc in entry.dependencies or ():
        head = _within(sentence, arc.head, "a dependency")
        dependent = _within(sentence, arc.dependent, "a dependency")
        if arcs.setdefault((head, dependent), Arc(head, dependent, arc.label)).label != arc.label:
            raise InputError(f"two dependencies lead from token {head} to token {dependent}")
    tops = sorted({_within(sentence, top, "`tops`") for top in entry.tops or ()})
    return Graph(tuple(arcs.values()), tuple(tops))


def _column(values: Iterable[Value | None]) -> tuple[Value | None, ...] | None:
    column = tuple(values)
    return column if any(value is not None for value in column) else None


def _tokens(entry: schema.SentenceObject, text: str) -> Sentence:
    tokens = entry.tokens
    start = entry.start if entry.start is not None else tokens[0].start if tokens else 0
    end = entry.end if entry.end is not None else tokens[-1].end if tokens else start
    reached = start
    for index, token in enumerate(tokens):
        if not reached <= token.start <= token.end <= min(end, len(text)):
            raise InputError(
                f"token {index} runs from {token.start} to {token.end}; it must follow the token "
                "before it, and lie inside its sentence and the text"
            )
        if token.text not in (None, text[token.start : token.end]):
            found = text[token.start : token.end][:60]
            raise InputError(f"token {index} is {token.text!r}, but its offsets cover {found!r}")
        reached = token.end
    return Sentence(
        text[start:end],
        tuple(text[token.start : token.end] for token in tokens),
        tuple(token.start - start for token in tokens),
        start,
        lemmas=_column(token.lemma for token in tokens),
        tags=_column(token.pos for token in tokens),
        senses=_column(token.sense for token in tokens),
    )


def _multiword_tokens(entry: schema.SentenceObject, sentence: Sentence) -> Iterator[MultiwordToken]:
    reached = 0
    for token in entry.multiword_tokens:
        start, end = token.tokens[0], _within(sentence, token.tokens[-1], "a multiword token") + 1
        if start < reached or token.tokens != list(range(start, end)):
            problem = "must be neighbours, and follow those of the one before it"
            raise InputError(f"the tokens of the multiword token {token.form[:60]!r} {problem}")
        reached = end
        yield MultiwordToken(start, end, token.form)


def _sentence(entry: schema.SentenceObject, text: str) -> Sentence:
    sentence = _tokens(entry, text)
    if taken := (entry.model_extra or {}).keys() & set(schema.TASKS_WITH_KEYS):
        raise InputError(f"the task {min(taken)} has keys of its own, which docs/json.md lists")
    frames = propositions = None
    if entry.frames is not None:
        frames = tuple(_frame(frame, sentence) for frame in entry.frames)
    if entry.propositions is not None:
        propositions = tuple(
            _proposition(proposition, sentence) for proposition in entry.propositions
        )
    tree = None if entry.tree is None else tree_from_json(entry.tree, sentence)
    annotations: dict[str, Any] = {
        FRAMES: frames,
        PROPBANK: propositions,
        DM: None if entry.dependencies is None else _graph(entry, sentence),
        TREES: tree and replace(tree, is_fallback=entry.tree_fallback),
    }
    if any(token.deprel for token in entry.tokens):
        annotations[SYNTAX] = dependency_tree_of(entry.tokens, sentence)
    is_partial = {FRAMES: entry.partial, PROPBANK: entry.partial_propositions}
    return replace(
        sentence.with_annotations((entry.model_extra or {}) | annotations),
        partial_tasks=frozenset(task for task in is_partial if is_partial[task]),
        sent_id=entry.sent_id,
        multiword_tokens=tuple(_multiword_tokens(entry, sentence)),
        space_after=entry.space_after,
    )


def from_json(value: Any) -> Document:
    if isinstance(value, dict) and "error" in value and "sentences" not in value:
        raise InputError(f"the line holds an error in place of an analysis: {value['error']}")
    entry, sentences = schema.validated(schema.DocumentObject, value), []
    spare_length = max(len(entry.text), MAX_TEXT_LENGTH)  # Each sentence copies its part.
    for index, sentence in enumerate(entry.sentences):
        try:
            sentences.append(_sentence(sentence, entry.text))
        except InputError as error:
            raise InputError(f"sentences[{index}]: {error.problem}") from None
        if (spare_length := spare_length - len(sentences[-1].text)) < 0:
            raise InputError("the sentences overlap; give each part of the text once")
    file = entry.file if isinstance(entry.file, str) else None
    return Document(entry.text, tuple(sentences), entry.id, entry.meta, file)


def _present(**values: Any) -> Json:
    return {key: value for key, value in values.items() if value is not None}


def _span_json(sentence: Sentence, first: int, last: int) -> Json:
    start, end = sentence.characters(first, last + 1)
    offset = sentence.offset
    return {"text": sentence.text[start:end], "start": offset + start, "end": offset + end}


def _argument_json(
    argument: Argument, confidence: float | None, description: str | None, sentence: Sentence
) -> Json:
    return _present(
        role=argument.role,
        description=description,
        **_span_json(sentence, argument.start, argument.end - 1),
        tokens=list(range(argument.start, argument.end)),
        confidence=confidence,
    )


def _frame_json(frame: Frame, sentence: Sentence) -> Json:
    """A frame or a proposition."""
    target = _span_json(sentence, frame.target[0], frame.target[-1])
    latent_arcs = None
    if frame.latent_arcs is not None:
        latent_arcs = [
            {"dependent": arc.dependent, "label": arc.label} for arc in frame.latent_arcs
        ]
    return _present(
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


def _sentence_json(sentence: Sentence) -> Json:
    columns = _present(lemma=sentence.lemmas, pos=sentence.tags, sense=sentence.senses)
    entry: Json = {"start": sentence.offset, "end": sentence.offset + len(sentence.text)}
    entry["tokens"] = [
        _span_json(sentence, token, token)
        | {key: column[token] for key, column in columns.items() if column[token] is not None}
        for token in range(len(sentence))
    ]
    if isinstance(syntax := sentence.annotation(SYNTAX), DependencyTree):
        for token, attachment in zip(entry["tokens"], dependency_tree_to_json(syntax), strict=True):
            token |= attachment
    if sentence.frames is not None:
        entry["frames"] = [_frame_json(frame, sentence) for frame in sentence.frames]
    if sentence.propositions is not None:
        entry["propositions"] = [
            _frame_json(proposition, sentence) for proposition in sentence.propositions
        ]
    if sentence.graph is not None:
        entry |= graph_to_json(sentence.graph)
    if sentence.tree is not None:
        entry["tree"] = format_tree(sentence.tree)
    if sentence.tree and sentence.tree.is_fallback:
        entry["tree_fallback"] = True
    if sentence.partial:
        entry["partial"] = True
    if sentence.partial_propositions:
        entry["partial_propositions"] = True
    if sentence.sent_id is not None:
        entry["sent_id"] = sentence.sent_id
    if sentence.multiword_tokens:
        entry["multiword_tokens"] = [
            {"form": form, "tokens": list(range(start, end))}
            for start, end, form in sentence.multiword_tokens
        ]
    if not sentence.space_after:
        entry["space_after"] = False
    return entry | other_annotations(sentence)


def other_annotations(sentence: Sentence) -> Json:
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
    }


def to_json(document: Document) -> Json:
    sentences = [_sentence_json(sentence) for sentence in document.sentences]
    origin = _present(id=document.id, meta=document.meta, file=document.file)
    return origin | {"text": document.text, "sentences": sentences}


def is_corpus_entry(value: Any) -> bool:
    return isinstance(value, dict) and ("sentences" in value or "frames" in value)


def corpus_entry(value: Any, report: Report, language: str = ENGLISH) -> Document:
    """An analysis, or an entry in the short form, whose text is tokenized as `language`."""
    if is_corpus_entry(value) and "sentences" not in value:
        entry = schema.validated(schema.MarkedTextObject, value)
        return offsets.document_of(entry, language, report)
    return from_json(value)


def read(source: Source, report: Report, language: str = ENGLISH) -> Iterator[Document]:
    """The file may also be one array. `language` is for entries in the short form."""
    source.allow_selectors()
    is_array, lines = json_array.opens_an_array(lines_or_errors(source.path, source.encoding))
    if is_array:
        for number, item in json_array.items(lines, source.path):
            with located(source.path, number):
                document = corpus_entry(item, report, language)
            yield document
        return
    for number, line in lines:
        if isinstance(line, InputError):
            raise line
        if line.strip():
            with located(source.path, number):
                document = corpus_entry(loads(line), report, language)
            yield document


def write(documents: Iterable[Document], stream: IO[str]) -> None:
    stream.writelines(dumps(to_json(document)) for document in documents)


def write_array(documents: Iterable[Document], stream: IO[str]) -> None:
    with json_array.from_lines(stream) as lines:
        write(documents, lines)

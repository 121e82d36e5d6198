"""The JSON objects that a parser takes: a text, with any targets and predicates to analyse."""

from collections.abc import Container, Sequence
from dataclasses import replace
from typing import Any

from semparse_models.errors import InputError
from semparse_models.formats import json_annotations, jsonl, offsets, schema
from semparse_models.structures import Document, Frame, Sentence
from semparse_models.structures.records import FRAMES, MAX_TEXT_LENGTH, PROPBANK
from semparse_models.text.segmentation import as_one_sentence, check_length, split_sentences
from semparse_models.text.tokens import tokens_under
from semparse_models.text.words import ENGLISH


class TargetObject(schema.JsonObject):
    start: schema.Index | None = None
    end: schema.Index | None = None
    tokens: list[schema.Index] | None = None
    text: str | None = None
    lexical_unit: schema.Name | None = None
    frame: schema.Symbol | None = None


class PropositionObject(schema.JsonObject):
    """A predicate to analyse, in the shape in which the output has it. Its roleset is kept."""

    target: TargetObject
    frame: schema.Symbol | None = None


def _are_spans(value: Any) -> bool:
    return isinstance(value, list) and any(
        isinstance(item, dict) and not item.keys().isdisjoint(["start", "tokens", "target"])
        for item in value
    )


class InputObject(schema.JsonObject):
    """Users' exports have keys of every name, such as `post`, `ID` and `target`."""

    text: str | None = None
    sentence: str | None = None
    tokens: list[schema.Name] | None = None
    pos: list[schema.Symbol] | None = None
    targets: list[TargetObject] | None = None
    propositions: list[PropositionObject] | None = None
    id: Any = None
    meta: Any = None

    @classmethod
    def may_be_misspelt(cls, meant: str, value: Any) -> bool:
        """Only given spans could be lost unnoticed. Without its text, an input is refused."""
        return _are_spans(value)


class Paragraph(dict[str, Any]):
    """The input object of one part of a file of prose."""

    def __init__(self, text: str, part: int) -> None:
        super().__init__(text=text)
        self.part = part


def part_of(value: Any) -> int | None:
    """An input's number among the parts of its text, if it is such a part."""
    if isinstance(value, Paragraph | Document):
        return value.part
    return jsonl.document_part(value) if isinstance(value, dict) and "sentences" in value else None


def other_keys(value: jsonl.Json) -> jsonl.Json:
    """What an input object or an analysis has under keys of the user's own."""
    ours = jsonl.own_keys(value) if "sentences" in value else InputObject.__pydantic_fields__
    return {key: item for key, item in value.items() if key not in ours}


def meta_of(value: jsonl.Json) -> Any:
    """An object's `meta`, together with its other keys."""
    meta, others = value.get("meta"), other_keys(value)
    if not others:
        return meta
    if isinstance(meta, dict) and meta.keys().isdisjoint(others):
        return meta | others
    return others if meta is None else {"meta": meta} | others


def corpus_meta_of(entry: jsonl.Json) -> Any:
    """The same for a corpus entry. In the short form, `frames` is its annotation."""
    is_short_form = "sentences" not in entry
    return meta_of(
        {key: item for key, item in entry.items() if not (is_short_form and key == "frames")}
    )


def _check_text(text: str) -> str:
    if len(text) > MAX_TEXT_LENGTH:
        raise InputError(
            f"the text has {len(text):,} characters, and the limit is {MAX_TEXT_LENGTH:,}; "
            "split it into several inputs"
        )
    return text


def _segment(entry: InputObject, language: str) -> tuple[str, list[Sentence]]:
    given = [key for key in ("text", "sentence", "tokens") if getattr(entry, key) is not None]
    if len(given) != 1:
        found = " and ".join(f"`{key}`" for key in given) or "none"
        raise InputError(
            f"give exactly one of `text`, `sentence` and `tokens`; this has {found} "
            "(`parse --text-field` names the key to read)"
        )
    if entry.pos is not None and (entry.tokens is None or len(entry.pos) != len(entry.tokens)):
        raise InputError("`pos` goes with `tokens`, and has one tag for each")
    if entry.text is not None:
        return entry.text, split_sentences(_check_text(entry.text), language)
    if entry.sentence is not None:
        return entry.sentence, as_one_sentence(_check_text(entry.sentence), language)
    check_length(len(entry.tokens or ()))
    sentence = Sentence.from_words(entry.tokens or (), tags=entry.pos and tuple(entry.pos))
    return _check_text(sentence.text), [sentence] if sentence.words else []


def _locate(
    target: TargetObject, entry: InputObject, text: str, sentences: Sequence[Sentence]
) -> tuple[int, tuple[int, ...]]:
    """A target's sentence and tokens. Offsets inside a token take in the whole token."""
    if target.tokens is not None:
        if not entry.tokens:
            raise InputError("it may have `tokens` only if the input has; give `start` and `end`")
        span = schema.SpanObject(tokens=target.tokens, start=target.start, end=target.end)
        return 0, json_annotations.span_tokens(span, sentences[0], "it")
    start, end = target.start, target.end
    if start is None and end is None and target.text is not None:
        start, end = offsets.find_once(target.text, text, "it")
    if start is None or end is None:
        raise InputError("it needs `start` and `end`, or `tokens`, or `text`")
    if not start < end <= len(text):
        raise InputError(f"it runs from {start} to {end}, and the text from 0 to {len(text)}")
    touched = [
        (index, tuple(tokens))
        for index, sentence in enumerate(sentences)
        if start < sentence.offset + len(sentence.text) and sentence.offset < end
        if (tokens := tokens_under(sentence, start - sentence.offset, end - sentence.offset))
    ]
    if len(touched) != 1:
        problem = "runs across sentences" if touched else "covers no token"
        raise InputError(f"{text[start:end][:60]!r} {problem}")
    return touched[0]


def _with_targets(
    entry: InputObject, text: str, sentences: Sequence[Sentence], frames: Container[str] | None
) -> list[Sentence]:
    targets: list[list[Frame]] = [[] for _ in sentences]
    for number, target in enumerate(entry.targets or ()):
        try:
            if target.frame is not None and frames is not None and target.frame not in frames:
                raise InputError(f"the model knows no frame {target.frame[:60]!r}")
            index, tokens = _locate(target, entry, text, sentences)
        except InputError as error:
            raise InputError(f"targets[{number}]: {error.problem}") from None
        targets[index].append(Frame(tokens, target.frame, target.lexical_unit))
    return [
        sentence.with_annotation(FRAMES, tuple(given))
        for sentence, given in zip(sentences, targets, strict=True)
    ]


def _with_predicates(
    entry: InputObject, text: str, sentences: Sequence[Sentence]
) -> list[Sentence]:
    predicates: list[list[Frame]] = [[] for _ in sentences]
    for number, proposition in enumerate(entry.propositions or ()):
        target = proposition.target
        if not entry.tokens and target.start is not None:  # As when it is copied from the output.
            target = target.model_copy(update={"tokens": None})
        try:
            index, tokens = _locate(target, entry, text, sentences)
        except InputError as error:
            raise InputError(f"propositions[{number}].target: {error.problem}") from None
        predicates[index].append(Frame(tokens, proposition.frame))
    return [
        sentence.with_annotation(PROPBANK, tuple(given))
        for sentence, given in zip(sentences, predicates, strict=True)
    ]


def _from_analysis(value: dict[str, Any]) -> Document:
    if isinstance(value.get("text"), str):
        _check_text(value["text"])
    if value.get("targets") is not None:
        raise InputError("an input with `sentences` takes its targets from their `frames`")
    return replace(jsonl.from_json(value), meta=meta_of(value))


def _from_text(value: Any, frames: Container[str] | None, language: str) -> Document:
    entry = schema.validated(InputObject, value)
    text, sentences = _segment(entry, language)
    if entry.targets is not None:
        sentences = _with_targets(entry, text, sentences, frames)
    if entry.propositions is not None:
        sentences = _with_predicates(entry, text, sentences)
    return Document(text, tuple(sentences), entry.id, meta_of(value), part=part_of(value))


def read_input(value: Any, frames: Container[str] | None, language: str = ENGLISH) -> Document:
    """`frames` are those that a target may name, or `None` if the model has no such task.

    An analysis, as an object or a record, keeps only its tokens, targets and predicates.
    """
    if isinstance(value, dict) and "sentences" in value:
        value = _from_analysis(value)
    if not isinstance(value, Document):
        return _from_text(value, frames, language)
    for sentence in value.sentences:
        check_length(len(sentence))
    return replace(value, sentences=tuple(map(Sentence.without_answers, value.sentences)))

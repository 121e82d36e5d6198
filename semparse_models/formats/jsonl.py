"""JSON Lines: the predictor's output, and a corpus format that holds every kind of annotation."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import IO, Any

from semparse_models.errors import InputError, located
from semparse_models.files import lines_or_errors
from semparse_models.formats import json_array, json_mentions, offsets, schema
from semparse_models.formats.corpora.brackets import format_tree
from semparse_models.formats.json_annotations import (
    checked_token,
    column_of,
    frame_of,
    frame_to_json,
    graph_of,
    graph_to_json,
    other_annotations,
    present,
    proposition_of,
    span_to_json,
    tree_from_json,
)
from semparse_models.formats.json_dependencies import dependency_tree_of, dependency_tree_to_json
from semparse_models.formats.json_text import dumps, loads
from semparse_models.formats.source import Report, Source
from semparse_models.structures import Document, Sentence
from semparse_models.structures.dependencies import SYNTAX, DependencyTree
from semparse_models.structures.mentions import COREFERENCE
from semparse_models.structures.records import (
    DM,
    FRAMES,
    MAX_TEXT_LENGTH,
    PROPBANK,
    TREES,
    MultiwordToken,
)
from semparse_models.text.words import ENGLISH

Json = dict[str, Any]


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
        lemmas=column_of(token.lemma for token in tokens),
        tags=column_of(token.pos for token in tokens),
        senses=column_of(token.sense for token in tokens),
    )


def _multiword_tokens(entry: schema.SentenceObject, sentence: Sentence) -> Iterator[MultiwordToken]:
    reached = 0
    for token in entry.multiword_tokens:
        start = token.tokens[0]
        end = checked_token(sentence, token.tokens[-1], "a multiword token") + 1
        if start < reached or token.tokens != list(range(start, end)):
            problem = "must be neighbours, and follow those of the one before it"
            raise InputError(f"the tokens of the multiword token {token.form[:60]!r} {problem}")
        reached = end
        yield MultiwordToken(start, end, token.form)


def _sentence(
    entry: schema.SentenceObject, text: str, entities: json_mentions.Entities | None
) -> Sentence:
    sentence = _tokens(entry, text)
    if taken := (entry.model_extra or {}).keys() & set(schema.TASKS_WITH_KEYS):
        raise InputError(f"the task {min(taken)} has keys of its own, which docs/json.md lists")
    frames = propositions = None
    if entry.frames is not None:
        frames = tuple(frame_of(frame, sentence) for frame in entry.frames)
    if entry.propositions is not None:
        propositions = tuple(
            proposition_of(proposition, sentence) for proposition in entry.propositions
        )
    tree = None if entry.tree is None else tree_from_json(entry.tree, sentence)
    annotations: dict[str, Any] = {
        FRAMES: frames,
        PROPBANK: propositions,
        DM: None if entry.dependencies is None else graph_of(entry, sentence),
        TREES: tree and replace(tree, is_fallback=entry.tree_fallback),
    }
    if any(token.deprel for token in entry.tokens):
        annotations[SYNTAX] = dependency_tree_of(entry.tokens, sentence)
    others = dict(entry.model_extra or {})
    if entities is not None and "mentions" in others:
        keys = {key: others.pop(key) for key in json_mentions.KEYS if key in others}
        annotations[COREFERENCE] = json_mentions.mentions_from_json(keys, sentence, entities)
    is_partial = {FRAMES: entry.partial, PROPBANK: entry.partial_propositions}
    return replace(
        sentence.with_annotations(others | annotations),
        partial_tasks=frozenset(task for task in is_partial if is_partial[task]),
        sent_id=entry.sent_id,
        multiword_tokens=tuple(_multiword_tokens(entry, sentence)),
        space_after=entry.space_after,
    )


def document_part(analysis: Json) -> int | None:
    part = analysis.get("document_part")
    return part if type(part) is int and part >= 0 else None


def own_keys(analysis: Json) -> set[str]:
    """The keys that are ours, and not the user's."""
    is_ours = {
        COREFERENCE: json_mentions.entities_in(analysis) is not None,
        "document_part": document_part(analysis) is not None,
    }
    return {key for key in schema.DocumentObject.__pydantic_fields__ if is_ours.get(key, True)}


def from_json(value: Any) -> Document:
    if isinstance(value, dict) and "error" in value and "sentences" not in value:
        raise InputError(f"the line holds an error in place of an analysis: {value['error']}")
    entry, sentences = schema.validated(schema.DocumentObject, value), []
    entities = json_mentions.entities_in(value)
    spare_length = max(len(entry.text), MAX_TEXT_LENGTH)  # Each sentence copies its part.
    for index, sentence in enumerate(entry.sentences):
        try:
            sentences.append(_sentence(sentence, entry.text, entities))
        except InputError as error:
            raise InputError(f"sentences[{index}]: {error.problem}") from None
        if (spare_length := spare_length - len(sentences[-1].text)) < 0:
            raise InputError("the sentences overlap; give each part of the text once")
    file = entry.file if isinstance(entry.file, str) else None
    return Document(entry.text, tuple(sentences), entry.id, entry.meta, file, document_part(value))


def _sentence_json(sentence: Sentence) -> Json:
    columns = present(lemma=sentence.lemmas, pos=sentence.tags, sense=sentence.senses)
    entry: Json = {"start": sentence.offset, "end": sentence.offset + len(sentence.text)}
    entry["tokens"] = [
        span_to_json(sentence, token, token)
        | {key: column[token] for key, column in columns.items() if column[token] is not None}
        for token in range(len(sentence))
    ]
    if isinstance(syntax := sentence.annotation(SYNTAX), DependencyTree):
        for token, attachment in zip(entry["tokens"], dependency_tree_to_json(syntax), strict=True):
            token |= attachment
    if sentence.frames is not None:
        entry["frames"] = [frame_to_json(frame, sentence) for frame in sentence.frames]
    if sentence.propositions is not None:
        entry["propositions"] = [
            frame_to_json(proposition, sentence) for proposition in sentence.propositions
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
    return entry | other_annotations(sentence) | json_mentions.mentions_to_json(sentence)


def to_json(document: Document) -> Json:
    sentences = [_sentence_json(sentence) for sentence in document.sentences]
    return present(
        id=document.id,
        meta=document.meta,
        file=document.file,
        document_part=document.part,
        text=document.text,
        sentences=sentences,
        coreference=json_mentions.entities_to_json(document.sentences),
    )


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

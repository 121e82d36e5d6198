"""A FrameNet release, 1.5 or 1.7: its full text by split, its exemplars, or one file of either."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count, groupby
from pathlib import Path
from sys import intern
from typing import IO, Any

from lxml import etree

from semparse_models.errors import InputError, located
from semparse_models.files import read_lines
from semparse_models.formats.corpora import annotation_xml as xml
from semparse_models.formats.corpora.cache import cached
from semparse_models.formats.corpora.framenet_numbers import read_numbers
from semparse_models.formats.corpora.framenet_splits import HELD_OUT
from semparse_models.formats.corpora.ontology import read_ontology, xml_files
from semparse_models.formats.source import Report, Source
from semparse_models.structures import Argument, Document, Frame, Ontology, Sentence
from semparse_models.structures.records import FRAMES
from semparse_models.text.tokens import fingerprint

_NAMESPACE = "http://framenet.icsi.berkeley.edu"
# The layer named PENN mostly holds TreeTagger's variant of the Penn tags.
_PENN_TAGS = {"NP": "NNP", "NPS": "NNPS", "PP": "PRP", "PP$": "PRP$", "PRPS": "PRP$", "SENT": "."}
_PENN_TAGS |= {"IN/THAT": "IN", "(": "-LRB-", ")": "-RRB-"}
_LEXICAL_VERB = re.compile("^V[VH]")


def _with_tags(sentence: Sentence, element: xml.Element) -> Sentence:
    found = {start: name.upper() for name, start, _ in xml.labels(element, "PENN")}
    if not found:
        return sentence
    penn = {
        start: _PENN_TAGS.get(tag, _LEXICAL_VERB.sub("VB", tag)) for start, tag in found.items()
    }
    return replace(sentence, tags=tuple(map(penn.get, sentence.starts)))


def _read_file(path: Path, report: Report) -> Iterator[Document]:
    root = xml.parse_xml(path)
    tag = etree.QName(root).localname
    with located(path):
        if tag not in ("fullTextAnnotation", "lexUnit"):
            raise InputError(f"expected <fullTextAnnotation> or <lexUnit>, and found <{tag}>")
        evoked = None
        if tag == "lexUnit":
            evoked = Frame((), xml.attribute(root, "frame"), xml.attribute(root, "name"))
        for position, element in enumerate(root.iter("{*}sentence"), start=1):
            sentence = _with_tags(xml.read_sentence(element, path, report, evoked=evoked), element)
            sentence = sentence.marked_partial(FRAMES) if evoked else sentence
            yield Document.of(sentence, f"{_document_name(path)}:{position}")


def _document_name(path: Path) -> str:
    return re.sub(r"(\.xml)?(\.gz)?$", "", path.name, flags=re.IGNORECASE)


def _rows(files: list[Path]) -> Iterator[Any]:
    """Yields each sentence as a JSON array for the cache, and then the report as a JSON object."""
    report = Report()
    for path in files:
        for document in _read_file(path, report):
            (sentence,) = document.sentences
            frames = [
                (frame.target, frame.name, frame.lexical_unit, frame.arguments)
                for frame in sentence.frames or ()
            ]
            yield document.id, sentence.text, sentence.words, sentence.starts, sentence.tags, frames
    yield {what: (report.examples[what], times) for what, times in report.counts.items()}


def _read_files(name: str, files: list[Path], report: Report) -> Iterator[Document]:
    for row in cached(name, files, lambda: _rows(files)):
        if isinstance(row, dict):
            for what, (example, times) in row.items():
                report.note(what, example, times)
            continue
        identifier, text, words, starts, tags, annotations = row
        frames = tuple(
            Frame(tuple(target), intern(frame), unit, tuple(map(Argument._make, arguments)))
            for target, frame, unit, arguments in annotations
        )
        words, tags = tuple(map(intern, words)), tags and tuple(tags)
        yield Document.of(
            Sentence(text, words, tuple(starts), tags=tags, annotations={FRAMES: frames}),
            identifier,
        )


def _held_out(release: Path, split: str) -> set[str]:
    """The names of the documents in the `dev` or `test` split.

    A release may list them, one on each line, in `splits/dev.txt` and `splits/test.txt`. Otherwise
    the standard split is used.
    """
    listing = release / "splits" / f"{split}.txt"
    if not listing.exists():
        return HELD_OUT[split]
    names = {_document_name(path) for path in xml_files(release / "fulltext")}
    listed = {
        number: _document_name(Path(line.strip()))
        for number, line in read_lines(listing)
        if line.strip()
    }
    for number, name in listed.items():
        if name not in names:
            raise InputError(f"fulltext/ has no document {name!r}", listing, number)
    return set(listed.values())


def _full_text(source: Source, report: Report) -> Iterator[Document]:
    files = xml_files(source.path / "fulltext")
    if source.selector == "train":
        held_out = _held_out(source.path, "dev") | _held_out(source.path, "test")
        files = [path for path in files if _document_name(path) not in held_out]
    elif source.selector is not None:
        names = _held_out(source.path, source.selector)
        files = [path for path in files if _document_name(path) in names]
        for name in sorted(names - set(map(_document_name, files))):
            report.note("documents of the split that the folder lacks", name)
    if not files:
        raise InputError("fulltext/ holds no document of this kind", str(source))
    return _read_files("fulltext", files, report)


def _exemplars(release: Path, report: Report) -> Iterator[Document]:
    """The exemplars whose sentences are not also in the full text.

    `lu/` repeats nearly all of the full text, development and test sentences included.
    """
    full_text = {fingerprint(document.text) for document in _full_text(Source(release), Report())}
    files = xml_files(release / "lu")
    if not files:
        raise InputError("lu/ holds no exemplars", release)
    for document in _read_files("exemplars", files, report):
        if frames := document.sentences[0].frames:
            if fingerprint(document.text) in full_text:
                what = "targets left out, as their sentence is in the full text"
                report.note(what, document.id, len(frames))
            else:
                yield document


def _without_unknown_labels(document: Document, ontology: Ontology, report: Report) -> Document:
    (sentence,) = document.sentences
    frames = []
    for frame in sentence.frames or ():
        roles = ontology.roles.get(frame.name or "")
        if roles is None:
            what = "targets left out, as the release lacks their frame"
            report.note(what, f"{frame.name} in {document.id}")
            continue
        for role in {argument.role for argument in frame.arguments} - roles.keys():
            what = "roles left out, as their frame lacks them"
            report.note(what, f"{frame.name}.{role} in {document.id}")
            kept = tuple(argument for argument in frame.arguments if argument.role != role)
            frame = replace(frame, arguments=kept)
        frames.append(frame)
    if tuple(frames) == sentence.frames:
        return document
    return Document.of(sentence.with_annotation(FRAMES, tuple(frames)), document.id)


def _with_partial_flags(documents: Iterable[Document], exemplars: bool) -> Iterator[Document]:
    """Sets `partial` on the sentences whose targets may not all be annotated.

    A sentence counts as fully annotated only if it has a target, and comes from a full-text file in
    which at least half of the sentences have one.
    """
    for _, group in groupby(documents, lambda document: document.id.rpartition(":")[0]):
        of_one_file = list(group)
        annotated = [bool(document.sentences[0].frames) for document in of_one_file]
        is_dense = not exemplars and 2 * sum(annotated) >= len(of_one_file)
        for document, has_targets in zip(of_one_file, annotated, strict=True):
            is_whole = is_dense and has_targets and not document.sentences[0].partial
            yield Document.of(
                document.sentences[0].marked_partial(FRAMES, not is_whole), document.id
            )


def read(source: Source, report: Report) -> Iterator[Document]:
    """Reads one file or a release. A release with no selector gives all of its full text.

    Tokens end at white space.
    """
    if not source.path.is_dir():
        source.allow_selectors()
        yield from _with_partial_flags(_read_file(source.path, report), exemplars=False)
        return
    source.allow_selectors(["train", "dev", "test", "exemplars"])
    ontology = read_ontology(source.path)
    exemplars = source.selector == "exemplars"
    documents = _exemplars(source.path, report) if exemplars else _full_text(source, report)
    yield from _with_partial_flags(
        (_without_unknown_labels(document, ontology, report) for document in documents), exemplars
    )


def write(documents: Iterable[Document], stream: IO[str], release: Path | None = None) -> None:
    """Writes one full-text document. With a `release`, annotations have its numbers."""
    attributes_of = read_numbers(release).attributes if release else None
    stream.write('<?xml version="1.0" encoding="UTF-8"?>\n')
    stream.write(f'<fullTextAnnotation xmlns="{_NAMESPACE}">\n')
    numbers = count(1)
    for document in documents:
        for sentence in document.sentences:
            name = str(next(numbers))
            stream.write(
                xml.format_sentence(sentence, name, wrapped=False, attributes_of=attributes_of)
            )
    stream.write("</fullTextAnnotation>\n")

"""Reads a gold file or a system's, and finds which of its tasks are of a kind."""

from dataclasses import dataclass
from functools import cached_property

from lxml import etree

from semparse_experiments.kinds import Kind
from semparse_models.errors import InputError
from semparse_models.files import lines_with_ends
from semparse_models.formats.annotations import records_by_task
from semparse_models.formats.codecs import read_documents
from semparse_models.formats.corpora.annotation_xml import parse_xml
from semparse_models.formats.corpora.brackets import read_trees, sentence_under
from semparse_models.formats.corpora.factuality import has_factuality_name
from semparse_models.formats.corpora.propbank import has_propbank_name
from semparse_models.formats.schema import TASKS_WITH_KEYS
from semparse_models.formats.source import Source
from semparse_models.structures import Sentence


def first_character(source: Source) -> str:
    """The first that is neither white space nor a byte-order mark."""
    lines = map(str.lstrip, lines_with_ends(source.path))
    return next(filter(None, lines), "")[:1]


def all_sentences(source: Source, format_name: str) -> list[Sentence]:
    documents = read_documents(source, format_name)
    return [sentence for document in documents for sentence in document.sentences]


def _format_name(kind: Kind, source: Source) -> str:
    """The format that a file's name or first character shows, or else the usual one of this kind.

    A pipe can be read only once, so its content is not looked at.
    """
    if has_factuality_name(source.path):
        return "factuality"
    if source.has_json_name or str(source.path) == "-":
        return "jsonl"
    if source.path.is_file():
        if first_character(source) == "{":
            return "jsonl"
        if has_propbank_name(source.path):
            return "propbank"
        if kind.format == "framenet" and etree.QName(parse_xml(source.path)).localname == "corpus":
            return "semeval"
    return kind.format


def _sentences_under_trees(source: Source, gold_count: int | None) -> list[Sentence]:
    """A blank line is a failed parse, as in evalb, only if that gives `gold_count` sentences."""
    trees_and_blanks = list(read_trees(source))
    trees = [tree for tree in trees_and_blanks if tree is not None]
    blanks_are_failures = (
        gold_count is not None
        and len(trees) < gold_count <= len(trees_and_blanks)
        and not any(trees_and_blanks[gold_count:])
    )
    if not blanks_are_failures:
        return [sentence_under(tree) for tree in trees]
    return [
        sentence_under(tree) if tree else Sentence.from_words(())
        for tree in trees_and_blanks[:gold_count]
    ]


@dataclass(frozen=True)
class ScoredFile:
    kind: Kind
    source: Source
    sentences: list[Sentence]

    @classmethod
    def read(cls, kind: Kind, source: Source, gold_count: int | None = None) -> "ScoredFile":
        """`gold_count` is given for a system's file, and is how many sentences it should have."""
        format_name = _format_name(kind, source)
        if format_name == "brackets":
            return cls(kind, source, _sentences_under_trees(source, gold_count))
        return cls(kind, source, all_sentences(source, format_name))

    def has(self, task: str) -> bool:
        return any(sentence.annotation(task) is not None for sentence in self.sentences)

    @cached_property
    def tasks(self) -> list[str]:
        """The names of its tasks of this kind, with the usual name first.

        An empty annotation has the shape of many kinds, so a task must have a label somewhere.
        """
        kind, names = self.kind, dict[str, None]()
        for sentence in self.sentences:
            records = records_by_task(sentence, kind.from_json) if kind.from_json else {}
            for task, record in records.items():
                if task not in names and kind.labels(sentence.with_annotation(kind.task, record)):
                    names[task] = None
            if kind.task in TASKS_WITH_KEYS and sentence.annotation(kind.task):
                names[kind.task] = None
        return sorted(names, key=lambda name: name != kind.task)

    def as_scored(self, task: str) -> list[Sentence]:
        """The sentences with this task's record under the usual name, where scorers look."""
        kind, scored = self.kind, []
        if not self.has(task):
            under = "" if task == kind.task else f" under the name {task}"
            raise InputError(f"no sentence here has a {kind.noun}{under}", str(self.source))
        for number, sentence in enumerate(self.sentences, start=1):
            annotation = sentence.annotation(task)
            try:
                if annotation is not None and kind.from_json:
                    annotation = kind.from_json(annotation, sentence)
            except InputError as error:
                problem = f"in the annotation {task} of sentence {number}: {error.problem}"
                raise InputError(problem, str(self.source)) from None
            scored.append(sentence.with_annotation(kind.task, annotation))
        return scored

    def labels(self, task: str) -> list[str]:
        return [label for each in self.as_scored(task) for label in self.kind.labels(each).values()]

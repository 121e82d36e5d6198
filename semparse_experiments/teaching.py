"""Fills in what a corpus lacks with a model's confident analyses, for another model to learn."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import tee
from typing import Any

from predictors.inputs import Failure
from predictors.joint_parser import JointPredictor
from semparse_models.errors import InputError
from semparse_models.formats import jsonl
from semparse_models.formats.json_input import corpus_meta_of
from semparse_models.formats.source import Report
from semparse_models.structures import Document, Frame, Sentence
from semparse_models.structures.documents import sentences_of, with_all_parts
from semparse_models.tasks import Task
from semparse_models.tasks.roles.task import RoleTask
from semparse_models.text.segmentation import MAX_SENTENCE_LENGTH

_DOCUMENTS_AT_ONCE = 256


def read_lesson(value: Any, predictor: JointPredictor, report: Report) -> Document | Failure:
    """Any input of `parse` as a corpus entry, which keeps the annotations that it has."""
    if isinstance(value, Document):
        return value
    if jsonl.is_corpus_entry(value):
        try:
            document = jsonl.corpus_entry(value, report, predictor._model.vocab.language)
        except InputError as error:
            return Failure(error, value.get("id"))
        return replace(document, meta=corpus_meta_of(value))
    if isinstance(entry := predictor.read(value), Failure):
        return entry
    # An input object's targets are questions. As annotations, they would teach "no arguments".
    bare = (sentence.with_only() for sentence in entry.sentences)
    return replace(entry, sentences=tuple(bare))


def _question(sentence: Sentence) -> Sentence:
    """Only its tokens. One that is too long to parse gets none, and so is left as it is."""
    if len(sentence) > MAX_SENTENCE_LENGTH:
        return Sentence.from_words(())
    return Sentence(sentence.text, sentence.words, sentence.starts, sentence.offset)


def _is_confident(analysis: Frame, least: float) -> bool:
    """With a doubtful argument left out, the rest would teach that there is no such argument."""
    confidences = analysis.confidence, *(analysis.argument_confidences or ())
    return all((confidence or 0) >= least for confidence in confidences)


def _with_confident_frames(
    given: Sentence, parsed: Sentence, task: RoleTask, least: float
) -> Sentence:
    """Adds the teacher's confident frames or propositions, on words that are in no given target."""
    known, offered = given.annotation(task.name) or (), parsed.annotation(task.name) or ()
    marked = {token for frame in known for token in frame.target}
    added = [
        replace(frame, latent_arcs=None)
        for frame in offered
        if marked.isdisjoint(frame.target) and _is_confident(frame, least)
    ]
    if not added:
        return given
    frames = tuple(sorted([*known, *added], key=lambda frame: frame.target))
    left_out = {frame.target[0] for frame in offered} - {frame.target[0] for frame in frames}
    is_partial = bool(left_out) or not task.finds_every_predicate
    return given.with_annotation(task.name, frames).marked_partial(task.name, is_partial)


def _filled_in(given: Sentence, parsed: Sentence, task: Task, least: float) -> Sentence:
    if given.is_fully_annotated(task.name) or parsed.annotation(task.name) is None:
        return given
    if isinstance(task, RoleTask):
        return _with_confident_frames(given, parsed, task, least)
    return given.with_annotation(task.name, parsed.annotation(task.name))


def rated_tasks(predictor: JointPredictor) -> list[str]:
    """The tasks whose analyses have confidences."""
    return [name for name, task in predictor._model.tasks.items() if isinstance(task, RoleTask)]


@dataclass
class Teacher:
    """An annotation that a sentence already has is never changed."""

    predictor: JointPredictor
    tasks: Collection[str]
    min_confidence: float
    sentences: int = 0
    #: How many of the sentences gained an annotation, by task.
    taught: Counter[str] = field(default_factory=Counter)

    def __call__(self, documents: Iterable[Document]) -> Iterator[Document]:
        selection = self.predictor.select(list(self.tasks), min_confidence=0)
        given, to_ask = tee(documents)
        questions = (
            replace(document, sentences=tuple(map(_question, document.sentences)))
            for document in to_ask
        )
        answers = self.predictor.stream(questions, _DOCUMENTS_AT_ONCE, selection)
        for parts in with_all_parts(given):
            tasks = self._tasks_for(sentences_of(parts))
            for document, answer in zip(parts, answers, strict=False):
                if isinstance(answer, Failure):
                    raise answer.error
                pairs = zip(document.sentences, answer.sentences, strict=True)
                sentences = (self._taught(sentence, parsed, tasks) for sentence, parsed in pairs)
                yield replace(document, sentences=tuple(sentences))

    def _tasks_for(self, text: Sequence[Sentence]) -> list[str]:
        """A task that sees documents is taught to a whole text or to none of it.

        The teacher's entities, for one, would have the same numbers as other entities of the text.
        """
        given = {name for sentence in text for name in sentence.annotations}
        tasks = self.predictor._model.tasks
        return [name for name in self.tasks if not (tasks[name].sees_documents and name in given)]

    def _taught(self, sentence: Sentence, parsed: Sentence, tasks: Sequence[str]) -> Sentence:
        self.sentences += 1
        for name in tasks:
            task = self.predictor._model.tasks[name]
            before, sentence = sentence, _filled_in(sentence, parsed, task, self.min_confidence)
            self.taught[name] += sentence != before
        return sentence

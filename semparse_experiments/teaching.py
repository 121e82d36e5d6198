"""Fills in what a corpus lacks with a model's confident analyses, for another model to learn."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from more_itertools import chunked

from predictors.inputs import Failure, meta_of
from semparse_models.errors import InputError
from semparse_models.formats import jsonl
from semparse_models.formats.source import Report
from semparse_models.structures import Document, Frame, Sentence
from semparse_models.structures.records import FRAMES, PROPBANK
from semparse_models.text.segmentation import MAX_SENTENCE_LENGTH

if TYPE_CHECKING:
    from predictors.joint_parser import JointPredictor

#: The tasks whose analyses have confidences.
RATED_TASKS = (FRAMES, PROPBANK)

_DOCUMENTS_AT_ONCE = 256


def read_lesson(value: Any, predictor: "JointPredictor", report: Report) -> Document | Failure:
    """Any input of `parse` as a corpus entry, which keeps the annotations that it has."""
    if isinstance(value, Document):
        return value
    if jsonl.is_corpus_entry(value):
        try:
            document = jsonl.corpus_entry(value, report, predictor._model.vocab.language)
        except InputError as error:
            return Failure(error, value.get("id"))
        is_short_form = "sentences" not in value
        rest = {key: item for key, item in value.items() if not (is_short_form and key == "frames")}
        return replace(document, meta=meta_of(rest))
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


def _additions(given: Sequence[Frame], offered: Sequence[Frame], least: float) -> list[Frame]:
    """The teacher's confident frames or propositions, on words that are in no given target."""
    marked = {token for analysis in given for token in analysis.target}
    return [
        replace(analysis, latent_arcs=None)
        for analysis in offered
        if marked.isdisjoint(analysis.target) and _is_confident(analysis, least)
    ]


def _in_order(*analyses: Frame) -> tuple[Frame, ...]:
    return tuple(sorted(analyses, key=lambda analysis: analysis.target))


def _with_frames(given: Sentence, parsed: Sentence, least: float) -> Sentence:
    """The result is `partial`, since the teacher may have doubted or missed other targets."""
    known = given.frames or ()
    if not (added := _additions(known, parsed.frames or (), least)):
        return given
    return given.with_annotation(FRAMES, _in_order(*known, *added)).marked_partial(FRAMES)


def _with_propositions(given: Sentence, parsed: Sentence, least: float) -> Sentence:
    """The result is partial, unless it has a proposition for each predicate the teacher found."""
    known, offered = given.propositions or (), parsed.propositions or ()
    if not (added := _additions(known, offered, least)):
        return given
    propositions = _in_order(*known, *added)
    predicates = {proposition.target[0] for proposition in propositions}
    is_partial = any(proposition.target[0] not in predicates for proposition in offered)
    return given.with_annotation(PROPBANK, propositions).marked_partial(PROPBANK, is_partial)


def _filled_in(given: Sentence, parsed: Sentence, task: str, least: float) -> Sentence:
    if given.is_fully_annotated(task):
        return given
    if task == FRAMES:
        return _with_frames(given, parsed, least)
    if task == PROPBANK:
        return _with_propositions(given, parsed, least)
    if parsed.annotation(task) is None:
        return given
    return given.with_annotation(task, parsed.annotation(task))


@dataclass
class Teacher:
    """An annotation that a sentence already has is never changed."""

    predictor: "JointPredictor"
    tasks: Collection[str]
    min_confidence: float
    sentences: int = 0
    #: How many of the sentences gained an annotation, by task.
    taught: Counter[str] = field(default_factory=Counter)

    def __call__(self, documents: Iterable[Document]) -> Iterator[Document]:
        selection = self.predictor.select(list(self.tasks), min_confidence=0)
        for window in chunked(documents, _DOCUMENTS_AT_ONCE):
            questions = [
                replace(document, sentences=tuple(map(_question, document.sentences)))
                for document in window
            ]
            answers = self.predictor.analyse(questions, selection)
            for document, answer in zip(window, answers, strict=True):
                sentences = map(self._taught, document.sentences, answer.sentences)
                yield replace(document, sentences=tuple(sentences))

    def _taught(self, sentence: Sentence, parsed: Sentence) -> Sentence:
        self.sentences += 1
        for task in self.tasks:
            before, sentence = sentence, _filled_in(sentence, parsed, task, self.min_confidence)
            self.taught[task] += sentence != before
        return sentence

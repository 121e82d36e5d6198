"""Fills in what a corpus lacks with a model's confident analyses, for another model to learn."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from more_itertools import chunked

from semparse_models.structures import Document, Frame, Sentence
from semparse_models.text.segmentation import MAX_SENTENCE_LENGTH

if TYPE_CHECKING:
    from predictors.joint_parser import JointPredictor

#: The tasks whose analyses have confidences.
RATED_TASKS = ("frames", "propbank")

_DOCUMENTS_AT_ONCE = 256


def _question(sentence: Sentence) -> Sentence:
    """Only its tokens. One that is too long to parse gets none, and so is left as it is."""
    if len(sentence) > MAX_SENTENCE_LENGTH:
        return Sentence.from_words(())
    return Sentence(sentence.text, sentence.words, sentence.starts, sentence.offset)


def _is_confident(analysis: Frame, least: float) -> bool:
    """With a doubtful argument left out, the rest would teach that there is no such argument."""
    confidences = analysis.confidence, *(analysis.argument_confidences or ())
    return all((confidence or 0) >= least for confidence in confidences)


def _with_frames(given: Sentence, parsed: Sentence, least: float) -> Sentence:
    """The result is `partial`, so that the targets which were left out are not taken for none."""
    if given.frames is not None and not given.partial:
        return given
    marked = {token for frame in given.frames or () for token in frame.target}
    added = [
        replace(frame, latent_arcs=None)
        for frame in parsed.frames or ()
        if marked.isdisjoint(frame.target) and _is_confident(frame, least)
    ]
    if not added:
        return given
    frames = sorted([*(given.frames or ()), *added], key=lambda frame: frame.target)
    return replace(given, frames=tuple(frames), partial=True)


def _with_propositions(given: Sentence, parsed: Sentence, least: float) -> Sentence:
    """All of them or none, since training takes every other word for no predicate."""
    propositions = parsed.propositions or ()
    is_confident = all(_is_confident(proposition, least) for proposition in propositions)
    if given.propositions is not None or not propositions or not is_confident:
        return given
    return replace(given, propositions=propositions)


def _filled_in(given: Sentence, parsed: Sentence, task: str, least: float) -> Sentence:
    if task == "frames":
        return _with_frames(given, parsed, least)
    if task == "propbank":
        return _with_propositions(given, parsed, least)
    if given.annotation(task) is not None or parsed.annotation(task) is None:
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
        selection = self.predictor.select(list(self.tasks))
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

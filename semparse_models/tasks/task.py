"""What the joint parser asks of each of its tasks."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Protocol

from allennlp.common import Registrable
from allennlp.common.checks import ConfigurationError
from torch import nn

from semparse_models.compat.workers import gathered
from semparse_models.data.vocabulary import JointVocabulary
from semparse_models.decoders.decoder import Decoder, TreeDecoder
from semparse_models.errors import InputError
from semparse_models.formats.schema import TASKS_WITH_KEYS, resembled_sentence_key
from semparse_models.losses.loss import Loss, LossValue
from semparse_models.metrics.tally import merged
from semparse_models.modules.batch import EncodedBatch
from semparse_models.modules.encoders.encoder import SentenceEncoder
from semparse_models.modules.pruning.pruner import Structure
from semparse_models.structures import Sentence
from semparse_models.text.user_lexicon import UserLexicon


class Metric(Protocol):
    """Its counts are numbers and `Counter`s, which are added up over distributed workers."""

    def add(self, gold: Sentence, system: Sentence) -> None: ...

    def results(self) -> dict[str, float]: ...


class Search(Protocol):
    """Narrows a task's answers to those that have one of some `labels`."""

    @property
    def labels(self) -> Collection[str]: ...

    def may_match(self, sentence: Sentence) -> bool:
        """Whether the sentence is worth parsing. It needs no encoder."""

    def matches(self, annotation: Any, /) -> Any:
        """The part of the task's annotation that is wanted."""


class Parses(NamedTuple):
    """Sentences with a task's analysis, and whether each decode is proven best, if known."""

    sentences: list[Sentence]
    exact: Sequence[bool] = ()


@dataclass(frozen=True)
class TaskContext:
    """What a model gives each of its tasks to be built from."""

    #: The task's key in `model.tasks`, under which sentences hold its annotation.
    name: str
    vocab: JointVocabulary
    #: The size of a token's vector.
    input_dim: int
    loss: Loss
    decoder: Decoder
    tree_decoder: TreeDecoder
    #: Gives another of the model's tasks by its name, or `None` if there is none.
    other_task: Callable[[str], "Task | None"]


class Task(nn.Module, Registrable):
    """One kind of analysis, learned from its own corpus over the encoder's vectors.

    A subclass defines `learn_labels`, `losses`, `score`, `decode` and `new_metric`. The other
    methods have defaults.
    """

    #: The usual name of a task of this type, under which its metric looks for the annotation.
    standard_name: ClassVar[str | None] = None
    #: Which of the `PART_KINDS` a pruner may rule out for this task, if any.
    part_kind: ClassVar[str | None] = None
    #: The metric's figures that training and `evaluate` report, if not all of them.
    reported: ClassVar[Sequence[str] | None] = None
    #: Whether it reads what the other tasks have found, and so must parse after them.
    parses_last: ClassVar[bool] = False
    #: Whether it is a `DocumentTask`, whose answers wait for the end of their document.
    sees_documents: ClassVar[bool] = False
    #: The most tokens in an argument, for a task whose parts are arguments.
    max_span_width = 0

    def __init__(self, context: TaskContext) -> None:
        super().__init__()
        self.name, self.vocab, self.loss = context.name, context.vocab, context.loss
        self._check_name()
        self._metric: Metric | None = None
        if self.name in self.vocab.labels:
            self.labels: Any = self.vocab.labels[self.name]
        elif sentences := list(filter(self.annotates, self.vocab.training_sentences)):
            self.labels = self.learn_labels(sentences)
        else:
            raise ConfigurationError(
                f"the model has the task {self.name}, and no training corpus is annotated for it"
            )

    def _check_name(self) -> None:
        if self.name == self.standard_name:
            return
        if self.name in TASKS_WITH_KEYS:
            raise ConfigurationError(f"the name {self.name} is kept for another type of task")
        if key := resembled_sentence_key(self.name):
            problem = f"the task name {self.name} is too like the key {key} of a sentence's JSON"
            raise ConfigurationError(f"{problem}; choose another")

    # Annotations

    def to_json(self, annotation: Any, sentence: Sentence) -> Any:
        """For a task whose annotations are neither JSON values nor our own records."""
        return annotation

    def from_json(self, value: Any, sentence: Sentence) -> Any:
        """The inverse of `to_json`. It raises `InputError` if the value is malformed."""
        return value

    def annotates(self, sentence: Sentence) -> bool:
        """Whether the task can learn from the sentence, and be scored on it."""
        return sentence.annotation(self.name) is not None

    def annotation(self, sentence: Sentence) -> Any:
        """The sentence's annotation for this task, or `None`."""
        value = sentence.annotation(self.name)
        if value is None:
            return None
        try:
            return self.from_json(value, sentence)
        except InputError as error:
            place = f"in the annotation {self.name} of {sentence.text[:60]!r}"
            raise InputError(f"{place}: {error.problem}") from None

    def with_annotation(self, sentence: Sentence, annotation: Any) -> Sentence:
        return sentence.with_annotation(self.name, self.to_json(annotation, sentence))

    # Learning

    def learn_labels(self, sentences: Sequence[Sentence]) -> Any:
        """A JSON value from the annotated training sentences, which becomes `self.labels`.

        The archive keeps it, so this is not called when a trained model is loaded.
        """
        return None

    def add_to_vocabulary(self, vocab: JointVocabulary) -> JointVocabulary:
        """The vocabulary, with what it takes to build this task again from an archive."""
        return vocab.with_labels(self.name, self.labels)

    def save_files(self, folder: Path) -> None:
        """Writes files for the archive. While that loads, they are in `vocab.folder`."""

    def initialize(self, encoder: SentenceEncoder) -> None:
        """Sets initial weights that are computed with the encoder. Loading an archive skips it."""

    def row_labels(self) -> Mapping[str, Sequence[str]]:
        """The label of each row, for those of the task's weights that have a row for each label.

        A model uses them to start from the weights of a model with other labels.
        """
        return {}

    def losses(self, batch: EncodedBatch) -> Iterator[LossValue]:
        """The terms of the loss, each a sum over a batch of sentences that the task `annotates`."""
        raise NotImplementedError

    def gold_structures(self, sentence: Sentence) -> Sequence[Structure]:
        """What a pruner learns from in a sentence that the task `annotates`."""
        return [self.annotation(sentence)] if self.part_kind else []

    def finalize(self, encoder: SentenceEncoder, sentences: Iterable[Sentence]) -> None:
        """Sets weights that are computed from the training sentences, once the rest are learned."""

    def calibrate(self, batches: Iterable[tuple[Sequence[Sentence], EncodedBatch]]) -> None:
        """Fits confidences, given gold sentences beside their batch with the answers removed."""

    # Parsing

    def score(self, batch: EncodedBatch) -> Sequence[Any]:
        """Each sentence's scores: a tensor or an array, or a tuple or a dataclass of them."""
        raise NotImplementedError

    def decode(self, sentence: Sentence, scores: Any) -> Any:
        """The annotation that one sentence's scores stand for."""
        raise NotImplementedError

    def parse(self, batch: EncodedBatch) -> Parses:
        """A task that works in several steps overrides this in place of `score` and `decode`.

        It must get all its scores through `batch.scores`.
        """
        scored = zip(batch.sentences, batch.scores(self.score), strict=True)
        return Parses(
            [
                self.with_annotation(sentence, self.decode(sentence, scores))
                for sentence, scores in scored
            ]
        )

    def tag(self, batch: EncodedBatch) -> list[Sentence]:
        """The sentences with their parts of speech, if this task predicts those.

        It runs before any task parses, and even if this one is not asked for.
        """
        return batch.sentences

    def search(
        self, labels: Sequence[str], families: Sequence[str], lexicon: UserLexicon | None
    ) -> Search | None:
        """What `--frames`, `--family` and `--lexicon` ask for, if this task takes those options."""
        return None

    def definitions(self) -> Mapping[str, str]:
        """What some of the task's labels mean, in words, for the page and other drawings."""
        return {}

    def score_layout(self) -> dict[str, Any]:
        """What the members of an ensemble must share for their scores to be of the same parts.

        The keys are shown in the error message if two members differ.
        """
        return {f"labels for {self.name}": self.labels}

    # Evaluation

    def new_metric(self) -> Metric:
        raise NotImplementedError

    def update_metrics(self, gold: Sequence[Sentence], parsed: EncodedBatch) -> None:
        """Both have the same sentences, which the task `annotates`."""
        if self._metric is None:
            self._metric = self.new_metric()
        for pair in zip(self._to_score(gold), self._to_score(parsed.sentences), strict=True):
            self._metric.add(*pair)

    def _to_score(self, sentences: Sequence[Sentence]) -> Sequence[Any]:
        """What the metric's `add` takes."""
        return list(map(self._as_scored, sentences))

    def _as_scored(self, sentence: Sentence) -> Sentence:
        """Copies the annotation to `standard_name`, which is where the official scorers look."""
        if self.standard_name is None:
            return sentence
        return sentence.with_annotation(self.standard_name, self.annotation(sentence))

    def get_metrics(self, reset: bool) -> dict[str, float]:
        """With `reset`, those of all workers. Without, this worker's F1, for a progress bar."""
        metric = self._metric
        if reset:
            metric, self._metric = merged(gathered(metric)), None
        results = {} if metric is None else metric.results()
        shown = (self.reported or results) if reset else ["f1"]
        return {name: value for name, value in results.items() if name in shown}

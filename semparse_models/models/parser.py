"""What all our Models share: parsing with their tasks, and scoring the parses."""

import logging
import os
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import torch
from allennlp.common import Params, Tqdm
from allennlp.common.checks import ConfigurationError
from allennlp.common.params import remove_keys_from_params
from allennlp.data import Vocabulary
from allennlp.models import Model
from allennlp.nn import RegularizerApplicator
from allennlp.nn.util import read_state_dict
from overrides import overrides
from torch import Tensor

from semparse_models.archives.format import RUN_WEIGHTS
from semparse_models.compat.workers import gathered
from semparse_models.data.vocabulary import JointVocabulary
from semparse_models.errors import NotFiniteError
from semparse_models.metrics.tally import merged
from semparse_models.models.cores import (
    Answer,
    Batch,
    give_forked_children_one_core,
    share_cores,
    two_at_a_time,
)
from semparse_models.models.lemmas import with_lemmas
from semparse_models.models.task_losses import TaskLosses
from semparse_models.modules.batch import EncodedBatch, PlacedSentence
from semparse_models.modules.layers import offsets
from semparse_models.modules.precision import without_onednn
from semparse_models.modules.pruning.pruner import Structure, standard_structures
from semparse_models.modules.pruning.recall import PruningMetric
from semparse_models.structures import Sentence
from semparse_models.structures.documents import positioned
from semparse_models.structures.needs import EVERYTHING, Needs
from semparse_models.tasks import Task
from semparse_models.tasks.documents import DocumentTask, Summary
from semparse_models.text.user_lexicon import UserLexicon

logger = logging.getLogger(__name__)


@contextmanager
def listing_sentences_if_not_finite(sentences: Sequence[Sentence]) -> Iterator[None]:
    """Adds the sentences to the message of any `NotFiniteError`."""
    try:
        yield
    except NotFiniteError as error:
        listing = "".join(f"\n  {sentence.text[:200]}" for sentence in sentences)
        remedy = "in training, try a lower learning rate"
        raise NotFiniteError(f"{error} ({remedy}). The batch's sentences:{listing}") from None


class Parser(Model):
    """A subclass fills `tasks`, and says how to `encode` sentences for them."""

    default_predictor = "joint_parser"
    #: How many words, padding included, are best parsed at once.
    batch_words = 2000

    vocab: JointVocabulary

    def __init__(
        self,
        vocab: Vocabulary,
        regularizer: RegularizerApplicator | None = None,
        serialization_dir: str | None = None,
    ) -> None:
        if not isinstance(vocab, JointVocabulary):
            raise ConfigurationError("this model needs `vocabulary: {type: 'joint'}`")
        super().__init__(vocab, regularizer, serialization_dir)
        give_forked_children_one_core()  # Loading weights is enough to start torch's threads.
        self.tasks: dict[str, Task] = {}
        #: The most tokens in an argument that the tasks or the pruner consider.
        self.max_span_width = 0
        self._tagger = vocab.word_features and vocab.word_features.tagger
        self._decodes_by_exactness = Counter[bool]()
        self._pruning_metric = PruningMetric()
        self._task_losses = TaskLosses()
        self._sentences_scored = 0
        self._ignored_annotations: set[str] = set()

    @classmethod
    @overrides(check_signature=False)
    def _load(
        cls,
        config: Params,
        serialization_dir: str | os.PathLike[str],
        weights_file: str | os.PathLike[str] | None = None,
        cuda_device: int = -1,
    ) -> Model:
        """Builds the model with `from_archive`, so that no part of it fetches or starts weights."""
        folder = Path(serialization_dir)
        vocab_type = config.get("vocabulary", {}).get("type", "joint")
        vocab_class, _ = Vocabulary.resolve_class_name(vocab_type)
        vocab = vocab_class.from_files(folder / "vocabulary")
        remove_keys_from_params(settings := config["model"])
        model = Model.from_params(
            settings, vocab=vocab, serialization_dir=serialization_dir, from_archive=True
        )
        model = model.cuda(cuda_device) if cuda_device >= 0 else model.cpu()
        weights = read_state_dict(weights_file or folder / RUN_WEIGHTS, cuda_device=cuda_device)
        model.load_state_dict(weights)
        model.use_fastest_precision()
        return model

    def use_fastest_precision(self) -> None:
        """Called once an archive has loaded. It changes neither the weights nor training."""

    def save_files(self, folder: Path) -> None:
        """Writes all that it takes to build the model again, except its config and weights."""
        self.vocab.save_to_files(str(folder))

    def encode(self, sentences: Sequence[Sentence]) -> EncodedBatch:
        raise NotImplementedError

    def _tagged(self, batch: EncodedBatch) -> EncodedBatch:
        """Tags come from the input, or else from a task, or else from the vocabulary's tagger."""
        for task in self.tasks.values():
            batch = batch.with_sentences(task.tag(batch))
        if not (tagger := self._tagger):
            return batch
        return batch.with_sentences(
            [
                replace(sentence, tags=tagger(sentence.words))
                if sentence.tags is None
                else sentence
                for sentence in batch.sentences
            ]
        )

    def _parse(self, batch: EncodedBatch, task_names: Collection[str]) -> list[Sentence]:
        share_cores()
        batch = self._tagged(batch)
        for name in sorted(self.tasks, key=batch.needs.targets.__contains__):
            if name in task_names:
                sentences, exact = self.tasks[name].parse(batch)
                batch = batch.with_sentences(sentences)
                self._decodes_by_exactness.update(exact)
        return [with_lemmas(sentence, self.vocab.language) for sentence in batch.sentences]

    @torch.inference_mode()
    def parse(
        self,
        sentences: Sequence[Sentence],
        tasks: Collection[str] | None = None,
        wanted_labels: Mapping[str, Collection[str]] | None = None,
        lexicon: UserLexicon | None = None,
        needs: Needs = EVERYTHING,
    ) -> list[Sentence]:
        """Each sentence's analyses, or those in `tasks`. Given tags, targets and frames are kept.

        A task that has `wanted_labels` under its name may skip what cannot get one of them. A task
        that sees documents leaves only a `Summary`, for `parse_documents`.
        """
        with listing_sentences_if_not_finite(sentences), without_onednn():
            batch = self.encode(sentences)
            batch = replace(batch, wanted_labels=wanted_labels or {}, lexicon=lexicon, needs=needs)
            return self._parse(batch, tasks or self.tasks)

    def _batch_over(self, tokens: Sequence[Tensor], placed: list[PlacedSentence]) -> EncodedBatch:
        """`tokens` has the vectors of each member of an ensemble, or of this one model."""
        return EncodedBatch(tokens[0], placed)

    def _second_step(self, task: DocumentTask, sentences: list[Sentence]) -> list[Sentence]:
        """Replaces each of the task's summaries by its annotation."""
        summaries = [sentence.annotation(task.name) for sentence in sentences]
        waiting = [index for index, each in enumerate(summaries) if isinstance(each, Summary)]
        if not waiting:
            return sentences
        device = next(self.parameters()).device
        tokens = [
            torch.as_tensor(np.concatenate(vectors, dtype=task.token_type), device=device)
            for vectors in zip(*(summaries[index].vectors for index in waiting), strict=True)
        ]
        bare = [sentences[index].with_annotation(task.name, None) for index in waiting]
        placed = list(map(PlacedSentence, bare, offsets(list(map(len, bare))).tolist()))
        parsed = dict(
            zip(waiting, task.parse_documents(self._batch_over(tokens, placed)), strict=True)
        )
        return [parsed.get(index, sentence) for index, sentence in enumerate(sentences)]

    def _second_steps(self, sentences: list[Sentence], names: Collection[str]) -> list[Sentence]:
        for name, task in self.tasks.items():
            if name in names and isinstance(task, DocumentTask):
                sentences = self._second_step(task, sentences)
        return sentences

    @torch.inference_mode()
    def parse_documents(self, documents: Sequence[Sequence[Sentence]]) -> list[Sentence]:
        """Finishes the tasks that see documents, given all of each document's parsed sentences."""
        numbered = (positioned(document, number) for number, document in enumerate(documents))
        with without_onednn():
            return self._second_steps(list(chain.from_iterable(numbered)), self.tasks)

    def map_batches(
        self, work: Callable[[Batch], Answer], batches: Sequence[Batch]
    ) -> list[Answer]:
        """Does `work`, which parses a batch, for each of them, in the way that suits the device."""
        is_on_cpu = next(self.parameters()).is_cpu
        return two_at_a_time(work, batches) if is_on_cpu else list(map(work, batches))

    def useful_processes(self) -> int:
        """How many processes would parse faster than `map_batches`, with a core each."""
        return torch.get_num_threads() if next(self.parameters()).is_cpu else 1

    def finalize(self, training_sentences: Callable[[], Iterable[Sentence]]) -> None:
        """Sets weights that are computed from the training sentences, once the rest are learned."""

    @contextmanager
    def evaluating(self) -> Iterator[None]:
        """No dropout and no gradients, after which the model is in the mode that it was in."""
        was_training = self.training
        self.eval()
        try:
            with torch.no_grad():
                yield
        finally:
            self.train(was_training)

    def calibrate(self, batches: Sequence[Sequence[Sentence]]) -> None:
        """Fits each task's confidences to how often it is right on these gold sentences."""
        share_cores()
        with self.evaluating():
            for task in self.tasks.values():
                task.calibrate(self._questions_for(task, batches))

    def _questions_for(
        self, task: Task, batches: Iterable[Sequence[Sentence]]
    ) -> Iterator[tuple[list[Sentence], EncodedBatch]]:
        for sentences in Tqdm.tqdm(batches, desc=f"calibrating {task.name}", unit="batch"):
            if gold := list(filter(task.annotates, sentences)):
                questions = [sentence.without_answers() for sentence in gold]
                yield gold, self._tagged(self.encode(questions))

    def _gold_structures(self, sentence: Sentence) -> list[Structure]:
        """What the pruner should keep of the sentence."""
        if not self.tasks:
            return standard_structures(sentence)
        annotating = (task for task in self.tasks.values() if task.annotates(sentence))
        return [structure for task in annotating for structure in task.gold_structures(sentence)]

    def _warn_of_ignored_annotations(self, sentences: Sequence[Sentence]) -> None:
        if not self.tasks:
            return
        annotated = {name for sentence in sentences for name in sentence.annotations}
        for name in sorted(annotated - self.tasks.keys() - self._ignored_annotations):
            logger.warning("The model lacks the task %s, and ignores its annotation", name)
            self._ignored_annotations.add(name)

    def _evaluate(self, batch: EncodedBatch) -> list[Sentence]:
        """Parses gold sentences afresh, and adds the parses to the metrics."""
        gold = batch.sentences
        annotated = {
            name: [row for row, sentence in enumerate(gold) if task.annotates(sentence)]
            for name, task in self.tasks.items()
        }
        scored = {name: rows for name, rows in annotated.items() if rows}
        questions = batch.with_sentences([sentence.without_answers() for sentence in gold])
        answered = self._second_steps(self._parse(questions, scored or self.tasks), self.tasks)
        parsed = batch.with_sentences(answered)
        for name, rows in scored.items():
            answers = replace(parsed, placed=[parsed.placed[row] for row in rows])
            self.tasks[name].update_metrics([gold[row] for row in rows], answers)
        structures = list(map(self._gold_structures, gold))
        self._pruning_metric.add(batch, structures, self.max_span_width)
        # A model with no task is a pruner, which is scored on any gold structure.
        scored_rows = set[int]().union(*scored.values())
        self._sentences_scored += len(scored_rows) if self.tasks else sum(map(bool, structures))
        return parsed.sentences

    @overrides(check_signature=False)
    def forward(self, sentences: list[Sentence], task: list[str] | None = None) -> dict[str, Any]:
        """The `parsed` sentences, for a model that has no loss.

        `task` is the multitask reader's name for each sentence's corpus, and is not needed.
        """
        self._warn_of_ignored_annotations(sentences)
        with listing_sentences_if_not_finite(sentences):
            return {"parsed": self._evaluate(self.encode(sentences))}

    @overrides
    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        metrics = {
            f"{name}_{figure}": value
            for name, task in sorted(self.tasks.items())
            for figure, value in task.get_metrics(reset).items()
        }
        decodes = self._decodes_by_exactness
        if reset:
            decodes = sum(gathered(decodes), Counter[bool]())
        metrics["inexact_share"] = decodes[False] / max(decodes.total(), 1)
        if reset:
            metrics = TaskLosses(gathered(self._task_losses)).results() | metrics
            metrics |= merged(gathered(self._pruning_metric)).results()
            if not self.training:
                metrics["sentences_scored"] = sum(gathered(self._sentences_scored))
            self._decodes_by_exactness, self._pruning_metric = Counter(), PruningMetric()
            self._task_losses, self._sentences_scored = TaskLosses(), 0
        return metrics

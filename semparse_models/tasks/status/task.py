"""Whether each event happened, why not, and whether a word is an event at all."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np
import torch
from overrides import overrides
from torch import Tensor
from torch.nn import functional

from semparse_models.compat.workers import gathered
from semparse_models.formats import statuses
from semparse_models.losses.loss import LossValue
from semparse_models.metrics.status import StatusScore
from semparse_models.modules.batch import EncodedBatch
from semparse_models.modules.layers import to_array
from semparse_models.structures import Sentence
from semparse_models.structures.records import MAX_FACTUALITY
from semparse_models.structures.statuses import (
    ASSERTED,
    MODALITIES,
    STATUS,
    STATUSES,
    UNCERTAIN,
    EventStatus,
)
from semparse_models.tasks import Metric, Task, TaskContext
from semparse_models.tasks.status.scorer import LABELS, MAX_CUE_WIDTH, StatusScorer, StatusScores
from semparse_models.tasks.task import Parses

#: The least and the most by which calibration may divide the scores.
_TEMPERATURES = (0.5, 10.0)


def _allowed_labels(gold: EventStatus) -> list[bool]:
    """An event that is only known to be uncertain may have any modality."""
    allowed = MODALITIES if gold.status == UNCERTAIN else [gold.status]
    return [label == gold.modality if gold.modality else label in allowed for label in LABELS]


def _label_loss(scores: Tensor, allowed: Tensor) -> Tensor:
    """Both are (events, labels)."""
    return (scores.logsumexp(1) - scores.masked_fill(~allowed, -torch.inf).logsumexp(1)).sum()


def _event_loss(gold: Sequence[EventStatus], log_odds: Tensor) -> Tensor:
    """A teacher lists every word that it takes for an event, so its other words are none."""
    is_taught = all(each.confidence is not None for each in gold)
    is_event = dict.fromkeys(range(len(log_odds)) if is_taught else (), False)
    is_event |= {each.token: each.is_event for each in gold}
    return functional.binary_cross_entropy_with_logits(
        log_odds[list(is_event)], log_odds.new_tensor(list(is_event.values())), reduction="sum"
    )


def _cue_loss(gold: EventStatus, scores: StatusScores) -> Tensor:
    start, width = gold.cue[0], min(len(gold.cue), MAX_CUE_WIDTH)
    of_start = scores.cue_starts[gold.token].log_softmax(0)[start]
    return -of_start - scores.cue_widths[start].log_softmax(0)[width - 1]


class _Metric(StatusScore):
    def __init__(self, task: str) -> None:
        super().__init__()
        self._task = task

    def add(self, gold: Sentence, system: Sentence) -> None:
        """Both have a status for the same tokens."""
        both = (statuses.from_json(each.annotation(self._task), each) for each in (gold, system))
        self.add_pairs(zip(*both, strict=True))


@Task.register("status")
class StatusTask(Task):
    """Labels the words that it takes for events, and the targets that other tasks have found.

    Under its usual name, it also gives each proposition its status, modality and factuality. It
    learns by likelihood under either loss, since its answers are probabilities.

    # Parameters

    hidden_dim : The size of the scorer's layers.
    cue_weight, event_weight : Scale the losses of cues and of which words are events.
    """

    parses_last = True
    temperature: Tensor

    def __init__(
        self,
        context: TaskContext,
        hidden_dim: int = 192,
        cue_weight: float = 0.5,
        event_weight: float = 0.5,
    ) -> None:
        super().__init__(context)
        self._cue_weight, self._event_weight = cue_weight, event_weight
        self.scorer = StatusScorer(context.input_dim, hidden_dim)
        self.register_buffer("temperature", torch.ones(()))

    @overrides
    def to_json(self, annotation: Any, sentence: Sentence) -> Any:
        return statuses.to_json(annotation)

    @overrides
    def from_json(self, value: Any, sentence: Sentence) -> Any:
        return statuses.from_json(value, sentence)

    @overrides
    def score(self, batch: EncodedBatch) -> Sequence[Any]:
        scores: list[StatusScores] = self.scorer(batch.vectors)
        return scores

    # Learning

    def _labelled(
        self, gold: Sequence[list[EventStatus]], scores: Sequence[StatusScores]
    ) -> tuple[Tensor, Tensor]:
        """For the events that have a gold status: their scores, and which labels are right."""
        known = [[each for each in of_sentence if each.status] for of_sentence in gold]
        rows = [
            own.labels[[each.token for each in events]]
            for events, own in zip(known, scores, strict=True)
        ]
        allowed = [_allowed_labels(each) for each in chain(*known)]
        flags = torch.tensor(allowed, dtype=torch.bool, device=rows[0].device)
        return torch.cat(rows), flags.view(-1, len(LABELS))

    @overrides
    def losses(self, batch: EncodedBatch) -> Iterator[LossValue]:
        gold, scores = list(map(self.annotation, batch.sentences)), self.score(batch)
        yield LossValue(_label_loss(*self._labelled(gold, scores)))
        for of_sentence, own in zip(gold, scores, strict=True):
            loss = _event_loss(of_sentence, own.events)
            cue_loss = sum(_cue_loss(each, own) for each in of_sentence if each.cue)
            yield LossValue(self._event_weight * loss + self._cue_weight * cue_loss)

    @overrides
    def calibrate(self, batches: Iterable[tuple[Sequence[Sentence], EncodedBatch]]) -> None:
        """Fits one temperature to the labels' scores, by maximum likelihood."""
        from scipy.optimize import minimize_scalar  # Slow to import, and parsing never needs it.

        examples = [
            [each.cpu() for each in self._labelled(list(map(self.annotation, gold)), scores)]
            for gold, batch in batches
            if (scores := batch.scores(self.score))
        ]
        if examples := list(chain(*gathered(examples))):
            labels, allowed = map(torch.cat, zip(*examples, strict=True))
            best = minimize_scalar(
                lambda temperature: _label_loss(labels / temperature, allowed).item(),
                bounds=_TEMPERATURES,
            )
            self.temperature.fill_(best.x)

    # Parsing

    def _statuses(self, scores: StatusScores, tokens: Collection[int]) -> Iterator[EventStatus]:
        events = scores.events.sigmoid().tolist()
        labels = to_array((scores.labels / self.temperature).softmax(dim=1)).astype(float)
        starts, widths = scores.cue_starts.argmax(1).tolist(), scores.cue_widths.argmax(1).tolist()
        for token in tokens:
            asserted, negated, *modalities = labels[token].tolist()
            chances = [asserted, negated, sum(modalities)]
            status, start = STATUSES[np.argmax(chances)], starts[token]
            cue = range(start, min(start + widths[start] + 1, len(events)))
            yield EventStatus(
                token,
                round(events[token], 4),
                status,
                MODALITIES[np.argmax(modalities)] if status == UNCERTAIN else None,
                () if status == ASSERTED else tuple(cue),
                round(max(chances), 4),
                round(MAX_FACTUALITY * (asserted - negated), 2),
            )

    def _parsed(self, sentence: Sentence, scores: StatusScores) -> Sentence:
        targets = (frame.target[0] for frame in chain(*sentence.frames_by_task().values()))
        tokens = sorted({*targets, *(scores.events > 0).nonzero()[:, 0].tolist()})
        found = {each.token: each for each in self._statuses(scores, tokens)}
        if self.name == STATUS:
            sentence = statuses.copied_to_propositions(sentence, found)
        return self.with_annotation(sentence, found.values())

    @overrides
    def parse(self, batch: EncodedBatch) -> Parses:
        return Parses(list(map(self._parsed, batch.sentences, batch.scores(self.score))))

    # Evaluation

    @overrides
    def new_metric(self) -> Metric:
        return _Metric(self.name)

    @overrides
    def update_metrics(self, gold: Sequence[Sentence], parsed: EncodedBatch) -> None:
        """Each gold word is labelled, even if the model takes it for no event."""
        answers = [
            self.with_annotation(
                sentence, self._statuses(scores, [each.token for each in self.annotation(sentence)])
            )
            for sentence, scores in zip(gold, parsed.scores(self.score), strict=True)
        ]
        super().update_metrics(gold, parsed.with_sentences(answers))

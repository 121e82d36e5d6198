"""Who is mentioned, which mentions are of one entity, and who speaks."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import torch
from allennlp.common.checks import ConfigurationError
from overrides import overrides
from torch import Tensor, nn
from torch.nn import functional

from semparse_models.errors import InputError
from semparse_models.formats import json_mentions
from semparse_models.losses.loss import LossValue
from semparse_models.metrics.coreference import CoreferenceMetric
from semparse_models.metrics.names import judged_names
from semparse_models.modules import layers
from semparse_models.modules.batch import EncodedBatch
from semparse_models.structures import Sentence
from semparse_models.structures.documents import by_document
from semparse_models.structures.mentions import COREFERENCE, NAME, NOUN, THING, Mentions
from semparse_models.structures.parts import Flags, Floats, Indices
from semparse_models.tasks.coreference import mentions
from semparse_models.tasks.coreference.clustering import Links
from semparse_models.tasks.coreference.decoding import Calibrate, EntityDecoder
from semparse_models.tasks.coreference.links import NO_CANDIDATE, LinkScorer, Pairs, candidates_of
from semparse_models.tasks.coreference.mentions import MentionArrays, MentionScorer
from semparse_models.tasks.coreference.nodes import Nodes, nodes_of
from semparse_models.tasks.coreference.supervision import Supervision
from semparse_models.tasks.documents import DocumentMetric, DocumentTask
from semparse_models.tasks.roles.calibrator import regress
from semparse_models.tasks.task import Task, TaskContext

#: Nodes are linked so many at a time, which bounds memory.
_NODES_AT_ONCE = 300
#: How many candidate spans a token is taken to have, in sizing the chunks of a long document.
_SPANS_PER_TOKEN = 20
#: The weights of these two losses, beside 1 for the others.
_PRONOUN_WEIGHT, _AFFINITY_WEIGHT = 0.5, 0.15
#: A link with less probability than this is dropped before clustering.
_MIN_LINK = 0.001
#: The weights of `_calibration_features` that leave a probability as it is.
_UNCALIBRATED = (1.0, 0.0, 0.0, 0.0, 0.0)


def _by_node(candidates: Indices, values: Floats, kept: Flags) -> list[list[tuple[int, float]]]:
    pairs = zip(candidates[kept].tolist(), values[kept].tolist(), strict=True)
    return layers.split(list(pairs), kept.sum(axis=1).tolist())


def _calibration_features(
    form: str | None, label: str | None, probability: float
) -> tuple[float, ...]:
    probability = min(max(probability, 0.001), 0.999)
    return (
        math.log(probability / (1 - probability)),
        1.0,
        form == NOUN,
        form == NAME,
        label == THING,
    )


def _calibration(weights: Sequence[float]) -> Calibrate:
    def calibrate(form: str | None, label: str | None, probability: float) -> float:
        features = _calibration_features(form, label, probability)
        log_odds = sum(weight * each for weight, each in zip(weights, features, strict=True))
        return max(round(1 / (1 + math.exp(-log_odds)), 4), 1e-4)

    return calibrate


@Task.register("coreference")
class CoreferenceTask(DocumentTask):
    """Mention ranking, with quotations among the mentions. It learns by likelihood under any loss.

    - `token_dim` is the size of the vector that is kept of each token until its document ends.
    - `dropout` applies to the vectors of mentions.
    """

    standard_name = COREFERENCE
    token_type = np.float16
    calibration: Tensor

    def __init__(
        self,
        context: TaskContext,
        token_dim: int = 256,
        hidden_dim: int = 128,
        dropout: float = 0.2,
    ) -> None:
        if context.name != COREFERENCE:
            raise ConfigurationError(f"a task of this type is named {COREFERENCE}")
        if taken := next(filter(context.other_task, json_mentions.KEYS), None):
            raise ConfigurationError(f"{COREFERENCE} has the key {taken} in JSON; rename that task")
        super().__init__(context)
        self.summary = nn.Linear(context.input_dim, token_dim)
        self.mentions = MentionScorer(token_dim, hidden_dim)
        self.links = LinkScorer(token_dim, hidden_dim, dropout)
        self.register_buffer("calibration", torch.tensor(_UNCALIBRATED))

    @overrides
    def from_json(self, value: Any, sentence: Sentence) -> Any:
        if not isinstance(value, Mentions):
            raise InputError("give a sentence's `mentions`, and its analysis's `coreference`")
        return value

    @overrides
    def new_document_metric(self) -> DocumentMetric:
        return CoreferenceMetric()

    @overrides
    def summarize(self, batch: EncodedBatch) -> Tensor:
        return functional.gelu(self.summary(batch.tokens))

    @overrides
    def document_losses(self, batch: EncodedBatch) -> Iterator[LossValue]:
        supervision = Supervision(batch, list(map(self.annotation, batch.sentences)))
        gold, edges = supervision.mentions, self.mentions.edges(batch)
        yield LossValue(mentions.edge_loss(edges, gold, supervision.is_marked))

        others = mentions.candidate_spans(batch, edges)
        key = [len(batch.tokens) + 1, 1]
        others = others[~np.isin(others @ key, gold.spans @ key)]
        spans = np.concatenate([gold.spans, others])
        scores, is_marked = self.mentions.spans(batch, spans), supervision.is_marked[spans[:, 0]]
        yield LossValue(mentions.span_loss(scores, gold.labels, is_marked))
        if not (count := len(gold.spans)):
            return

        found, labels = mentions.best_spans(others, scores[count:])
        spans, labels = np.concatenate([gold.spans, found]), np.concatenate([gold.labels, labels])
        description = self.mentions.describe(batch, spans)
        of_gold = mentions.Description(*(each[:count] for each in description))
        yield from map(LossValue, mentions.description_losses(of_gold, gold))

        predicted = mentions.described(spans, labels, description)
        nodes = nodes_of(batch, supervision.completed(predicted))
        yield from map(LossValue, self._linking_losses(batch, nodes, supervision))

    def _linking_losses(
        self, batch: EncodedBatch, nodes: Nodes, supervision: Supervision
    ) -> Iterator[Tensor]:
        candidates, entities = candidates_of(nodes), supervision.entities_of(nodes)
        pairs = Pairs.of(nodes, candidates)
        scores = self.links(batch, pairs)
        yield _PRONOUN_WEIGHT * supervision.pronoun_loss(nodes, entities, pairs, scores)
        yield _AFFINITY_WEIGHT * supervision.affinity_loss(entities, candidates, scores)
        yield supervision.link_loss(nodes, entities, candidates, scores)

    def _find_mentions(self, batch: EncodedBatch) -> MentionArrays:
        found = []
        for chunk in batch.in_chunks(lambda sentence: len(sentence) * _SPANS_PER_TOKEN):
            first, own = chunk.placed[0].start, chunk.cropped()
            spans = mentions.candidate_spans(own, own.scores(self.mentions.edges))
            spans, labels = mentions.best_spans(spans, own.scores(self.mentions.spans, spans))
            each = mentions.described(spans, labels, own.scores(self.mentions.describe, spans))
            found.append(each._replace(spans=each.spans + first, heads=each.heads + first))
        return MentionArrays.joined(found)

    def _find_links(self, batch: EncodedBatch, nodes: Nodes) -> Iterator[Links]:
        every_candidate = candidates_of(nodes)
        for first in range(0, len(nodes), _NODES_AT_ONCE):
            candidates = every_candidate[first : first + _NODES_AT_ONCE]
            scores = batch.scores(self.links.forward, Pairs.of(nodes, candidates, first))
            probabilities = layers.to_array(scores.links.softmax(dim=1))
            links = probabilities[:, :-1]
            affinities = layers.to_array(functional.logsigmoid(scores.affinities))
            yield from map(
                Links,
                _by_node(candidates, links, links > _MIN_LINK),
                probabilities[:, -1].tolist(),
                _by_node(candidates, affinities, candidates != NO_CANDIDATE),
            )

    def _parsed(self, batch: EncodedBatch, calibration: Sequence[float]) -> list[Sentence]:
        nodes = nodes_of(batch, self._find_mentions(batch))
        links = self._find_links(batch, nodes)
        annotations = EntityDecoder(batch.placed, nodes).decode(links, _calibration(calibration))
        return list(map(self.with_annotation, batch.sentences, annotations))

    @overrides
    def parse_documents(self, batch: EncodedBatch) -> list[Sentence]:
        return self._parsed(batch, self.calibration.tolist())

    @overrides
    def calibrate(self, batches: Iterable[tuple[Sequence[Sentence], EncodedBatch]]) -> None:
        features, right = [], []
        for gold, batch in batches:
            parsed = self._parsed(self.summarized(batch), _UNCALIBRATED)
            for expected, found in zip(by_document(gold), by_document(parsed), strict=True):
                for mention, is_right in judged_names(expected, found):
                    features.append(
                        _calibration_features(mention.form, mention.label, mention.confidence or 0)
                    )
                    right.append(is_right)
        if right:
            _, weights = regress(np.array(features), np.array(right), np.array(_UNCALIBRATED))
            self.calibration.copy_(weights)

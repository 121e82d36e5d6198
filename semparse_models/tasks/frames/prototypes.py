"""Doubts a frame whose target is used in a way that the frame's examples never show.

The frame scorer chooses among the frames that the lexicon gives a word, so it is sure of the only
one even where the word has a sense that the lexicon lacks. No corpus marks such uses. But the
vectors around the "battery" of a phone are unlike those around the words for crimes, and that can
be measured from the examples of true senses alone.
"""

import random
import statistics
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import torch
from allennlp.common import FromParams
from allennlp.common.checks import ConfigurationError
from more_itertools import chunked
from torch import Tensor, nn
from torch.nn import functional

from semparse_models.modules.batch import EncodedBatch, PlacedSentence
from semparse_models.modules.encoders.encoder import SentenceEncoder
from semparse_models.structures import Frame, Sentence
from semparse_models.tasks.frames.inventory import FrameInventory

#: A target's context is the tokens that are at most this far from it.
_CONTEXT_WIDTH = 12
#: The context counts more than the target, whose vector says mostly which word it is.
_CONTEXT_WEIGHT = 2
#: No lexical unit gives a frame more examples than this, so that a common word does not define it.
_EXAMPLES_OF_UNIT = 20
#: A prototype counts this many more examples, all zero, so a frame with few of them asks for less.
_PRIOR_EXAMPLES = 5
#: How much the log odds of a usage being typical change with each standard deviation.
_STEEPNESS = 4
_SENTENCES_IN_BATCH = 64


class Usage(NamedTuple):
    """A frame on a target of a sentence."""

    placed: PlacedSentence
    frame: Frame


def _usage_vector(tokens: Tensor, usage: Usage) -> Tensor:
    """The mean vector of the target's tokens, plus that of its context."""
    (sentence, start), target = usage.placed, usage.frame.target
    first = max(0, target[0] - _CONTEXT_WIDTH)
    end = min(len(sentence), target[-1] + 1 + _CONTEXT_WIDTH)
    context = [token for token in range(first, end) if token not in target] or list(target)
    vectors = tokens[start : start + len(sentence)]
    return vectors[list(target)].mean(dim=0) + _CONTEXT_WEIGHT * vectors[context].mean(dim=0)


def _sample_examples(sentences: Iterable[Sentence]) -> list[tuple[Sentence, list[Frame]]]:
    """Sentences with those of their frames that were drawn, the shortest sentence first."""
    by_sense = defaultdict(list)
    for sentence in sentences:
        for frame in sentence.frames or ():
            if frame.name is not None:
                by_sense[frame.lexical_unit, frame.name].append((sentence, frame))
    drawn: dict[int, tuple[Sentence, list[Frame]]] = {}
    generator = random.Random(0)
    for examples in by_sense.values():
        for sentence, frame in generator.sample(examples, min(len(examples), _EXAMPLES_OF_UNIT)):
            drawn.setdefault(id(sentence), (sentence, []))[1].append(frame)
    return sorted(drawn.values(), key=lambda example: len(example[0]))


class Prototypes(nn.Module, FromParams):
    """The config's `model.frames.prototypes`. A frame's prototype is the mean of its examples.

    A usage keeps half of its confidence if it is `tolerance` standard deviations less typical of
    its frame than the development data's mean. The `exempt_frames` are never doubted.
    """

    #: (dim,): the mean of all examples, from which the direction of a usage is measured.
    centre: Tensor
    #: (frames, dim): the mean direction of a frame's examples, or zero if it has none.
    means: Tensor
    #: The mean and standard deviation of typicality on the development data.
    usual_typicality: Tensor
    deviation: Tensor

    def __init__(
        self,
        inventory: FrameInventory,
        input_dim: int,
        exempt_frames: Collection[str] = (),
        tolerance: float = 1.75,
    ) -> None:
        super().__init__()
        if not tolerance > 0:
            raise ConfigurationError(f"the tolerance must be above 0, not {tolerance}")
        self._frame_ids, self._exempt_frames = inventory.frame_ids, exempt_frames
        self._tolerance = tolerance
        self.register_buffer("centre", torch.zeros(input_dim))
        self.register_buffer("means", torch.zeros(len(self._frame_ids), input_dim))
        self.register_buffer("usual_typicality", torch.zeros(()))
        self.register_buffer("deviation", torch.zeros(()))

    def _directions(self, vectors: Tensor) -> Tensor:
        return functional.normalize(vectors - self.centre)

    def fit(self, encoder: SentenceEncoder, sentences: Iterable[Sentence]) -> None:
        """Sets the prototypes from training sentences. They doubt nothing until calibrated."""
        vectors, frame_ids = [], []
        for examples in chunked(_sample_examples(sentences), _SENTENCES_IN_BATCH):
            batch = [sentence for sentence, _ in examples]
            encoded = encoder(batch).float().split(list(map(len, batch)))
            for (sentence, frames), tokens in zip(examples, encoded, strict=True):
                for frame in frames:
                    vectors.append(_usage_vector(tokens, Usage(PlacedSentence(sentence, 0), frame)))
                    frame_ids.append(self._frame_ids[frame.name or ""])
        self.deviation.zero_()
        if not vectors:
            return
        stacked, rows = torch.stack(vectors), torch.tensor(frame_ids, device=self.means.device)
        self.centre.copy_(stacked.mean(dim=0))
        sums = torch.zeros_like(self.means).index_add_(0, rows, self._directions(stacked))
        counts = rows.bincount(minlength=len(sums))
        self.means.copy_(sums / (counts[:, None] + _PRIOR_EXAMPLES))

    def _typicalities(self, tokens: Tensor, usages: Sequence[Usage]) -> tuple[Tensor, Tensor]:
        """How much further each usage lies toward its prototype than that frame's examples do.

        The second tensor says which of the frames have a prototype.
        """
        means = self.means[[self._frame_ids[usage.frame.name or ""] for usage in usages]]
        vectors = torch.stack([_usage_vector(tokens, usage) for usage in usages])
        along = ((self._directions(vectors) - means) * functional.normalize(means)).sum(dim=1)
        return along, means.any(dim=1)

    def gold_typicalities(self, gold: EncodedBatch) -> list[float]:
        """What `calibrate` needs of a batch of annotated sentences."""
        usages = [
            Usage(placed, frame)
            for placed in gold.placed
            for frame in placed.sentence.frames or ()
            if frame.name in self._frame_ids
        ]
        if not usages:
            return []
        typicalities, has_prototype = self._typicalities(gold.tokens, usages)
        return typicalities[has_prototype].tolist()

    def calibrate(self, typicalities: Sequence[float]) -> None:
        """They are those of gold frames, in sentences that `fit` did not see."""
        if len(typicalities) > 1:
            self.usual_typicality.fill_(statistics.fmean(typicalities))
            self.deviation.fill_(statistics.stdev(typicalities))

    def _score_usages(self, batch: EncodedBatch, usages: Sequence[Usage]) -> Tensor:
        """(usages,): the share of its confidence that each one keeps."""
        typicalities, has_prototype = self._typicalities(batch.tokens, usages)
        deviations = (typicalities - self.usual_typicality) / self.deviation
        shares = torch.sigmoid(_STEEPNESS * (deviations + self._tolerance))
        return shares.where(has_prototype & (self.deviation > 0), 1)

    def doubted(self, batch: EncodedBatch, usages: Sequence[Usage]) -> list[Frame]:
        """The frames, with lower confidences where they are not typical."""
        shares = batch.scores(self._score_usages, usages).tolist() if usages else []
        return [
            frame
            if frame.name in self._exempt_frames or frame.confidence is None
            else replace(frame, confidence=round(frame.confidence * share, 4))
            for (_, frame), share in zip(usages, shares, strict=True)
        ]

"""Doubts a frame whose target is used in a way that the frame's examples never show.

The frame scorer chooses among the frames that the lexicon gives a word, so it is sure of the only
one even where the word has a sense that the lexicon lacks. No corpus marks such uses. But the
vectors around the "battery" of a phone are unlike those around the words for crimes, and that can
be measured from the examples of true senses alone.
"""

import logging
import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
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
from semparse_models.tasks.frames.inventory import FrameInventory, Sense

logger = logging.getLogger(__name__)

#: A target's context is the tokens that are at most this far from it.
_CONTEXT_WIDTH = 12
#: The context counts more than the target, whose vector says mostly which word it is.
_CONTEXT_WEIGHT = 2
#: No lexical unit gives a frame more examples than this, so that a common word does not define it.
_EXAMPLES_OF_UNIT = 20
#: A frame's mean similarity is smoothed toward 0, as if it had this many more examples there.
_FRAME_PRIOR_EXAMPLES = 5
#: A sense's mean similarity is smoothed toward its frame's in the same way.
_SENSE_PRIOR_EXAMPLES = 3
#: The slope of the logistic curve from a typicality to the share of confidence that is kept.
_STEEPNESS = 25
_SENTENCES_IN_BATCH = 64


class Usage(NamedTuple):
    """A frame on a target of a sentence."""

    placed: PlacedSentence
    frame: Frame

    @property
    def sense(self) -> Sense:
        return Sense(self.frame.lexical_unit, self.frame.name or "")


def _usage_vector(tokens: Tensor, usage: Usage) -> Tensor:
    """The mean vector of the target's tokens, plus the weighted mean of its context's."""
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
            by_sense[frame.lexical_unit, frame.name].append((sentence, frame))
    drawn: dict[int, tuple[Sentence, list[Frame]]] = {}
    generator = random.Random(0)
    for examples in by_sense.values():
        for sentence, frame in generator.sample(examples, min(len(examples), _EXAMPLES_OF_UNIT)):
            drawn.setdefault(id(sentence), (sentence, []))[1].append(frame)
    return sorted(drawn.values(), key=lambda example: len(example[0]))


def _encode_examples(
    encoder: SentenceEncoder, examples: Sequence[tuple[Sentence, list[Frame]]]
) -> tuple[Tensor, list[Sense]]:
    """Each usage's vector, and its sense."""
    logger.info("Computing the frames' prototypes from %s sentences.", f"{len(examples):,}")
    vectors, senses = [], []
    for chunk in chunked(examples, _SENTENCES_IN_BATCH):
        sentences = [sentence for sentence, _ in chunk]
        encoded = encoder(sentences).float().split(list(map(len, sentences)))
        for (sentence, frames), tokens in zip(chunk, encoded, strict=True):
            usages = [Usage(PlacedSentence(sentence, 0), frame) for frame in frames]
            vectors += [_usage_vector(tokens, usage) for usage in usages]
            senses += [usage.sense for usage in usages]
    return torch.stack(vectors), senses


def _smoothed_mean(values: Sequence[float], prior: float, prior_count: int) -> float:
    return (sum(values) + prior * prior_count) / (len(values) + prior_count)


def _with_share_of_confidence(frame: Frame, share: float) -> Frame:
    return replace(frame, confidence=frame.confidence and round(frame.confidence * share, 4))


class Prototypes(nn.Module, FromParams):
    """The config's `model.frames.prototypes`. A frame's prototype is the mean of its examples.

    A usage's typicality is its similarity to the prototype, divided by what is usual for its sense.
    At a typicality of `threshold`, it keeps half of its confidence.
    """

    #: (dim,): the mean of all examples, from which the direction of a usage is measured.
    centre: Tensor
    #: (frames, dim): the direction of each frame's prototype.
    directions: Tensor
    #: (senses,): how similar each sense's examples are to its frame's prototype. It is 0 where
    #: nothing is known: for a frame with no example, and for a sense that fine-tuning added.
    usual_similarities: Tensor

    def __init__(self, inventory: FrameInventory, input_dim: int, threshold: float = 0.35) -> None:
        super().__init__()
        if not 0 <= threshold < 1:
            raise ConfigurationError(f"the prototypes' threshold is from 0 to 1, not {threshold}")
        self._frame_ids, self._threshold = inventory.frame_ids, threshold
        evoked = inventory.ontology.evoked
        senses = sorted(Sense(unit, frame) for unit in evoked for frame in evoked[unit])
        self._sense_ids = {sense: index for index, sense in enumerate(senses)}
        self.register_buffer("centre", torch.zeros(input_dim))
        self.register_buffer("directions", torch.zeros(len(self._frame_ids), input_dim))
        self.register_buffer("usual_similarities", torch.zeros(len(senses)))

    def sense_labels(self) -> list[str]:
        return [f"{unit} {frame}" for unit, frame in self._sense_ids]

    def _similarities(self, vectors: Tensor, senses: Sequence[Sense]) -> Tensor:
        """The cosine of each usage's vector with the prototype of its sense's frame."""
        prototypes = self.directions[[self._frame_ids[sense.frame] for sense in senses]]
        return (functional.normalize(vectors - self.centre) * prototypes).sum(dim=1)

    def fit(self, encoder: SentenceEncoder, sentences: Iterable[Sentence]) -> None:
        if not (examples := _sample_examples(sentences)):
            return
        vectors, senses = _encode_examples(encoder, examples)
        self.centre.copy_(vectors.mean(dim=0))
        rows = torch.tensor([self._frame_ids[frame] for _, frame in senses], device=vectors.device)
        sums = torch.zeros_like(self.directions)
        sums.index_add_(0, rows, functional.normalize(vectors - self.centre))
        self.directions.copy_(functional.normalize(sums))

        of_frames, of_senses = defaultdict(list), defaultdict(list)
        similarities = self._similarities(vectors, senses).tolist()
        for sense, similarity in zip(senses, similarities, strict=True):
            of_frames[sense.frame].append(similarity)
            of_senses[sense].append(similarity)
        for sense, index in self._sense_ids.items():
            # An example is always close to a mean that it is part of, so few of them prove little.
            of_frame = _smoothed_mean(of_frames[sense.frame], 0, _FRAME_PRIOR_EXAMPLES)
            usual = _smoothed_mean(of_senses[sense], of_frame, _SENSE_PRIOR_EXAMPLES)
            self.usual_similarities[index] = max(0, usual)

    def _score_usages(self, batch: EncodedBatch, usages: Sequence[Usage]) -> Tensor:
        """(usages,): the share of its confidence that each one keeps."""
        vectors = torch.stack([_usage_vector(batch.tokens, usage) for usage in usages])
        senses = [usage.sense for usage in usages]
        # A sense from the user's lexicon may have no row, and takes the 0 that is added at the end.
        rows = [self._sense_ids.get(sense, -1) for sense in senses]
        usual = functional.pad(self.usual_similarities, (0, 1))[rows]
        typicalities = self._similarities(vectors, senses) / usual
        return torch.sigmoid(_STEEPNESS * (typicalities - self._threshold)).where(usual > 0, 1)

    def doubted(self, batch: EncodedBatch, usages: Sequence[Usage]) -> list[Frame]:
        """The frames, with lower confidences where they are not typical."""
        shares = batch.scores(self._score_usages, usages).tolist() if usages else []
        return list(map(_with_share_of_confidence, (usage.frame for usage in usages), shares))

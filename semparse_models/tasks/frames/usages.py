"""Vectors for usages. A usage is a word or a phrase, as one sentence uses it."""

import logging
import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from allennlp.common import Tqdm
from more_itertools import chunked
from torch import Tensor
from torch.nn import functional

from semparse_models.modules.batch import PlacedSentence
from semparse_models.modules.encoders.encoder import SentenceEncoder
from semparse_models.modules.layers import offsets
from semparse_models.structures import Frame, Sentence
from semparse_models.tasks.frames.inventory import Sense

logger = logging.getLogger(__name__)

#: A target's context is the tokens that are at most this far from it.
_CONTEXT_WIDTH = 12
#: The context counts more than the target, whose vector says mostly which word it is.
_CONTEXT_WEIGHT = 2
#: No sense gives its frame more examples than this, so that a common word does not define it.
_EXAMPLES_OF_SENSE = 6
_SENTENCES_IN_BATCH = 64


class Usage(NamedTuple):
    placed: PlacedSentence
    target: tuple[int, ...]


def usage_vectors(tokens: Tensor, usages: Sequence[Usage]) -> Tensor:
    """(usages, dim): the mean vector of the target, plus the weighted mean of its context."""
    positions: list[int] = []
    weights: list[float] = []
    bag_starts = []
    for (sentence, start), target in usages:
        first = max(0, target[0] - _CONTEXT_WIDTH)
        end = min(len(sentence), target[-1] + 1 + _CONTEXT_WIDTH)
        context = [token for token in range(first, end) if token not in target] or target
        bag_starts.append(len(positions))
        positions += [start + token for token in (*target, *context)]
        weights += [1 / len(target)] * len(target) + [_CONTEXT_WEIGHT / len(context)] * len(context)
    return functional.embedding_bag(
        torch.as_tensor(np.array(positions), device=tokens.device),
        tokens,
        torch.tensor(bag_starts, device=tokens.device),
        mode="sum",
        per_sample_weights=tokens.new_tensor(np.array(weights)),
    )


def sample_examples(sentences: Iterable[Sentence]) -> list[tuple[Sentence, list[Frame]]]:
    """Sentences with those of their frames that were drawn, the shortest sentence first."""
    by_sense = defaultdict(list)
    for sentence in sentences:
        for frame in sentence.frames or ():
            by_sense[frame.lexical_unit, frame.name].append((sentence, frame))
    drawn: dict[int, tuple[Sentence, list[Frame]]] = {}
    generator = random.Random(0)
    for examples in by_sense.values():
        for sentence, frame in generator.sample(examples, min(len(examples), _EXAMPLES_OF_SENSE)):
            drawn.setdefault(id(sentence), (sentence, []))[1].append(frame)
    return sorted(drawn.values(), key=lambda example: len(example[0]))


def encode_examples(
    encoder: SentenceEncoder, examples: Sequence[tuple[Sentence, list[Frame]]]
) -> tuple[Tensor, list[Sense]]:
    """Each usage's vector, and its sense."""
    logger.info("Computing the frames' prototypes from %s sentences.", f"{len(examples):,}")
    vectors = []
    progress = Tqdm.tqdm(examples, desc="prototypes", unit="sentence")
    for chunk in chunked(progress, _SENTENCES_IN_BATCH):
        sentences = [sentence for sentence, _ in chunk]
        starts = offsets([len(sentence) for sentence in sentences]).tolist()
        usages = [
            Usage(PlacedSentence(sentence, start), frame.target)
            for (sentence, frames), start in zip(chunk, starts, strict=True)
            for frame in frames
        ]
        vectors.append(usage_vectors(encoder(sentences).float(), usages))
    senses = [
        Sense(frame.lexical_unit, frame.name or "") for _, frames in examples for frame in frames
    ]
    return torch.cat(vectors), senses

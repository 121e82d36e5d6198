"""Judges whether a word is used in a frame's sense, by how like the frame's examples the usage is.

The frame scorer chooses among the frames that the lexicon gives a word, so it is sure of the only
one even where the word has a sense that the lexicon lacks. No corpus marks such uses. But the
vectors around the "battery" of a phone are unlike those around the words for crimes, and that can
be measured from the examples of true senses alone. The same measure speaks for a true sense that
annotators tend to leave unmarked.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain

import torch
from allennlp.common import FromParams
from allennlp.common.checks import ConfigurationError
from more_itertools import split_into
from torch import Tensor, nn
from torch.nn import functional

from semparse_models.modules.batch import EncodedBatch
from semparse_models.modules.encoders.encoder import SentenceEncoder
from semparse_models.structures import Sentence
from semparse_models.tasks.frames.inventory import FrameInventory, Sense
from semparse_models.tasks.frames.usages import (
    Usage,
    encode_examples,
    sample_examples,
    usage_vectors,
)

#: Usages are compared along this many axes.
_AXES = 96
#: This share of the mean variance is added to that of each direction, so that none counts as zero.
_RIDGE = 0.2
#: A frame's mean similarity is smoothed toward that of all examples, as if it had this many more.
_FRAME_PRIOR_EXAMPLES = 2
#: A sense's mean similarity is smoothed toward its frame's in the same way.
_SENSE_PRIOR_EXAMPLES = 3
#: Where a sense's examples are less like their prototype than this, a ratio to that would be noise.
_MIN_USUAL_SIMILARITY = 0.1


def _sums_by_frame(vectors: Tensor, frame_ids: Tensor) -> Tensor:
    """For each example, the sum of the vectors of its frame's examples."""
    sums = vectors.new_zeros(int(frame_ids.max()) + 1, vectors.shape[1])
    return sums.index_add_(0, frame_ids, vectors)[frame_ids]


def _discriminant_axes(centred: Tensor, frame_ids: Tensor, count: int) -> Tensor:
    """(dim, count): Fisher's axes, along which frames differ most for the spread within each."""
    means = _sums_by_frame(centred, frame_ids) / frame_ids.bincount()[frame_ids, None]
    within = centred - means
    variances, directions = torch.linalg.eigh((within.T @ within / len(within)).double())
    ridge = _RIDGE * variances.mean() + torch.finfo(centred.dtype).eps
    whitening = directions / (variances.clamp(min=0) + ridge).sqrt()
    between = whitening.T @ (means.T @ means).double() @ whitening
    _, by_rising_variance = torch.linalg.eigh(between)
    axes: Tensor = whitening @ by_rising_variance[:, -count:]
    return axes.to(centred.dtype)


def _smoothed_mean(values: Sequence[float], prior: float, prior_count: int) -> float:
    return (sum(values) + prior * prior_count) / (len(values) + prior_count)


class Prototypes(nn.Module, FromParams):
    """The config's `model.frames.prototypes`. A frame's prototype is the mean of its examples.

    A usage's typicality is its similarity to the prototype, divided by what is usual for its sense,
    and at most 1. Above `threshold` it is evidence for the sense, and below it against. The
    evidence, in log odds, is the distance from the threshold times `evidence_weight`.
    """

    #: (dim,): the mean of all examples, from which the direction of a usage is measured.
    centre: Tensor
    #: (dim, axes): the directions are compared along these.
    axes: Tensor
    #: (frames, axes): the direction of each frame's prototype.
    directions: Tensor
    #: (senses,): how similar each sense's examples are to its frame's prototype. It is 0 where
    #: nothing is known: for a frame with no example, and for a sense that fine-tuning added.
    usual_similarities: Tensor

    def __init__(
        self,
        inventory: FrameInventory,
        input_dim: int,
        threshold: float = 0.85,
        evidence_weight: float = 12,
    ) -> None:
        super().__init__()
        if not 0 <= threshold <= 1:
            raise ConfigurationError(f"the prototypes' threshold is from 0 to 1, not {threshold}")
        if evidence_weight <= 0:
            raise ConfigurationError(
                f"the prototypes' evidence_weight is above 0, not {evidence_weight}"
            )
        self._frame_ids = inventory.frame_ids
        self._threshold, self._evidence_weight = threshold, evidence_weight
        #: The evidence of a wholly typical usage, in log odds.
        self.max_evidence = evidence_weight * (1 - threshold)
        self._evoked = evoked = inventory.ontology.evoked
        senses = sorted(Sense(unit, frame) for unit in evoked for frame in evoked[unit])
        self._sense_ids = {sense: index for index, sense in enumerate(senses)}
        axes = min(_AXES, input_dim)
        self.register_buffer("centre", torch.zeros(input_dim))
        self.register_buffer("axes", torch.zeros(input_dim, axes))
        self.register_buffer("directions", torch.zeros(len(self._frame_ids), axes))
        self.register_buffer("usual_similarities", torch.zeros(len(senses)))

    def sense_labels(self) -> list[str]:
        return [f"{unit} {frame}" for unit, frame in self._sense_ids]

    def _directions_of(self, vectors: Tensor) -> Tensor:
        return functional.normalize((vectors - self.centre) @ self.axes)

    def fit(self, encoder: SentenceEncoder, sentences: Iterable[Sentence]) -> None:
        if not (examples := sample_examples(sentences)):
            return
        vectors, senses = encode_examples(encoder, examples)
        frame_ids = torch.tensor([self._frame_ids[frame] for _, frame in senses]).to(vectors.device)
        self.centre.copy_(vectors.mean(dim=0))
        self.axes.copy_(_discriminant_axes(vectors - self.centre, frame_ids, self.axes.shape[1]))
        directions = self._directions_of(vectors)
        sums = _sums_by_frame(directions, frame_ids)
        self.directions.zero_()
        self.directions[frame_ids] = functional.normalize(sums)
        # An example is always close to a mean that includes it, so each is compared with the rest.
        similarities = (directions * functional.normalize(sums - directions)).sum(dim=1)
        self._set_usual_similarities(senses, similarities.tolist())

    def _set_usual_similarities(self, senses: Sequence[Sense], similarities: list[float]) -> None:
        of_frames, of_senses = defaultdict(list), defaultdict(list)
        for sense, similarity in zip(senses, similarities, strict=True):
            of_frames[sense.frame].append(similarity)
            of_senses[sense].append(similarity)
        of_all = sum(similarities) / len(similarities)
        self.usual_similarities.zero_()
        for sense, index in self._sense_ids.items():
            if sense.frame in of_frames:
                of_frame = _smoothed_mean(of_frames[sense.frame], of_all, _FRAME_PRIOR_EXAMPLES)
                usual = _smoothed_mean(of_senses[sense], of_frame, _SENSE_PRIOR_EXAMPLES)
                self.usual_similarities[index] = max(_MIN_USUAL_SIMILARITY, usual)

    def align_with(self, other: "Prototypes") -> None:
        """Rotates the axes to lie as close to another model's as they can, for averaging the two.

        The order and the signs of fitted axes are arbitrary, so their plain mean could cancel out.
        The rotation solves the orthogonal Procrustes problem, and changes no similarity.
        """
        left, _, right = torch.linalg.svd((self.axes.T @ other.axes).double())
        rotation = (left @ right).to(self.axes.dtype)
        self.axes.copy_(self.axes @ rotation)
        self.directions.copy_(self.directions @ rotation)

    def _score_senses(
        self, batch: EncodedBatch, usages: Sequence[Usage], senses_of_usages: Sequence[list[Sense]]
    ) -> Tensor:
        """The evidence for each sense of each usage, end to end. An unknown one has -infinity."""
        senses = list(chain.from_iterable(senses_of_usages))
        owners = [index for index, own in enumerate(senses_of_usages) for _ in own]
        directions = self._directions_of(usage_vectors(batch.tokens, usages))[owners]
        frame_ids = [self._frame_ids[sense.frame] for sense in senses]
        # In an average of several models, the directions are a little shorter than 1.
        prototypes = functional.normalize(self.directions[frame_ids])
        usual = self.usual_similarities[[self._sense_ids[sense] for sense in senses]]
        typicalities = ((directions * prototypes).sum(dim=1) / usual).clamp(max=1)
        evidence = self._evidence_weight * (typicalities - self._threshold)
        return evidence.where(usual > 0, -math.inf)

    def evidence(
        self, batch: EncodedBatch, usages: Sequence[Usage], lexical_units: Sequence[str]
    ) -> list[float]:
        """What to add to the log odds that each usage evokes a frame of its lexical unit.

        It is the evidence for the frame that fits best, or 0 if nothing is known of any of them.
        """
        if not usages:
            return []
        senses_of_usages = [
            [Sense(unit, frame) for frame in self._evoked[unit]] for unit in lexical_units
        ]
        scores = batch.scores(self._score_senses, usages, senses_of_usages).tolist()
        best = map(max, split_into(scores, map(len, senses_of_usages)))
        return [evidence if math.isfinite(evidence) else 0.0 for evidence in best]

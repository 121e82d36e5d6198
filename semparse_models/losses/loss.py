"""The losses' base class, and what a loss may ask of a batch's scores."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol, TypeVar

from allennlp.common import Registrable
from torch import Tensor

from semparse_models.decoders.decoder import Decoder, TreeDecoder
from semparse_models.structures.parts import (
    ArcParts,
    ArcSolution,
    Floats,
    FrameParts,
    FrameSolution,
    Indices,
    TreeParts,
    TreeSolution,
)

Parts_co = TypeVar("Parts_co", covariant=True)
Solution_contra = TypeVar("Solution_contra", contravariant=True)


class Scores(Protocol[Parts_co, Solution_contra]):
    """A batch of decoding problems, with ways back from solutions to the model's parameters."""

    @property
    def parts(self) -> Sequence[Parts_co]:
        """Every score, as arrays with no gradient."""

    def total(self, solutions: Sequence[Solution_contra]) -> Tensor:
        """(problems,): each solution's score, computed again from its parts, with a gradient."""

    def cross_entropy(self, gold: Sequence[Solution_contra]) -> Tensor:
        """The sum of the cross-entropies of all local choices. It needs `Loss.dense`."""

    def weighted(self, weights: Sequence[Any]) -> Tensor:
        """The sum of every score times its weight. It needs `Loss.dense`.

        The weights come in records like those of `parts`, each in its own score's place.
        """


class LossValue(NamedTuple):
    """A loss summed over a batch, and whether each decode that it needed was exact."""

    value: Tensor
    exact: Sequence[bool] = ()


class Loss(Registrable):
    """The config's `model.loss`."""

    default_implementation = "latent_hinge"

    #: Whether the loss needs the gradient of every part, and not only that of chosen ones.
    dense = False

    def frames(
        self,
        scores: Scores[FrameParts, FrameSolution],
        gold: Sequence[FrameSolution],
        decoder: Decoder,
    ) -> LossValue:
        """`gold` has no arcs: they are latent."""
        raise NotImplementedError

    def arcs(
        self, scores: Scores[ArcParts, ArcSolution], gold: Sequence[ArcSolution], decoder: Decoder
    ) -> LossValue:
        raise NotImplementedError

    def trees(
        self,
        scores: Scores[TreeParts, TreeSolution],
        gold: Sequence[TreeSolution],
        decoder: TreeDecoder,
    ) -> LossValue:
        raise NotImplementedError

    def heads(self, scores: Scores[Floats, Indices], gold: Sequence[Indices]) -> LossValue:
        """For dependency trees: (dependents, heads) scores, in which the root is its own head.

        By default, each token's head is a local choice.
        """
        return LossValue(scores.cross_entropy(gold))

    def choices(self, scores: Tensor, gold: Tensor) -> Tensor:
        """For tops and tags: `scores` is (choices, options), and `gold` (choices,)."""
        raise NotImplementedError

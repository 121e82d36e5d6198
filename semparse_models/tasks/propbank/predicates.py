"""The predicates of a batch, each with the sentence that it is in."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from torch import Tensor

from semparse_models.modules.batch import EncodedBatch, PlacedSentence
from semparse_models.modules.layers import rows
from semparse_models.structures import Frame


class Predicate(NamedTuple):
    placed: PlacedSentence
    proposition: Frame

    @property
    def token(self) -> int:
        return self.proposition.target[0]


def predicates_of(batch: EncodedBatch) -> list[Predicate]:
    return [
        Predicate(placed, proposition)
        for placed in batch.placed
        for proposition in placed.sentence.propositions or ()
    ]


def vectors_of(batch: EncodedBatch, predicates: Sequence[Predicate]) -> Tensor:
    positions = [predicate.placed.start + predicate.token for predicate in predicates]
    return rows(batch.tokens, np.array(positions, np.int64))

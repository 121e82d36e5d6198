"""A pruner that estimates each part's probability from short dot products of token vectors."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import torch
from allennlp.common.checks import ConfigurationError
from overrides import overrides
from scipy.special import logit
from torch import Tensor
from torch.nn import functional

from semparse_models.losses.loss import LossValue
from semparse_models.modules.batch import EncodedBatch, PlacedSentence, Pruning
from semparse_models.modules.layers import to_array
from semparse_models.modules.pruning.pointers import Pointers
from semparse_models.modules.pruning.pruner import Pruner, Structure
from semparse_models.modules.target import Target
from semparse_models.structures import Graph, Tree
from semparse_models.structures.parts import Flags, Floats, Indices, all_spans, span_index

# The kinds of pointer: from a head to a dependent; from a constituent's first token to its last;
# the same for an argument; and from a target to its argument's first token and to its last.
_ARC, _CONSTITUENT, _ARGUMENT, _FIRST, _LAST = _POINTERS = range(5)
#: In a sentence of more than this many tokens, parsing rules out the parts that are out of reach.
_LONG_SENTENCE = 100
#: How far an arc may go there, and how far from its target an argument may end.
_REACH = 50

# The next three functions take one sentence's pointer scores, as a tensor or as an array.


def _arc_scores(pointers: Any, length: int) -> Any:
    """(heads, dependents)"""
    return pointers[_ARC, :length, :length]


def _argument_scores(pointers: Any, target: int, length: int, max_width: int) -> Any:
    """(all_spans,)"""
    first, last = _first_and_last(length, max_width)
    from_target = pointers[_FIRST, target][first] + pointers[_LAST, target][last]
    return pointers[_ARGUMENT][first, last] + from_target


def _constituent_scores(pointers: Any, length: int) -> Any:
    """(all_spans,)"""
    first, last = _first_and_last(length, None)
    return pointers[_CONSTITUENT][first, last]


@lru_cache(maxsize=256)
def _first_and_last(length: int, max_width: int | None) -> Indices:
    """(2, all_spans): their first and last tokens."""
    return np.ascontiguousarray((all_spans(length, max_width) - [0, 1]).T)


def _rule_out_far_parts(pointers: Floats) -> None:
    """Without this, the parts of a long sentence would grow with the square of its length."""
    positions = np.arange(pointers.shape[-1])
    is_far = np.abs(positions[:, None] - positions) > _REACH
    for kind in _ARC, _FIRST, _LAST:
        pointers[kind][is_far] = -np.inf


def _flag_pairs(length: int, pairs: Iterable[tuple[int, int]]) -> Flags:
    flags = np.zeros((length + 1, length + 1), bool)
    flags[*np.array(list(pairs), int).reshape(-1, 2).T] = True
    return flags


@Pruner.register("sieve")
class Sieve(Pruner):
    """It keeps the parts whose probability is `threshold` or more.

    With `in_training`, the tasks learn only from those, the gold parts, and a sample of the rest,
    and the sieve's gradient reaches the encoder. Otherwise it leaves training as it would be.
    """

    def __init__(
        self,
        input_dim: int,
        part_kinds: Collection[str] | None,
        argument_width: int,
        threshold: float = 0.002,
        hidden_dim: int = 256,
        rank: int = 32,
        in_training: bool = False,
    ) -> None:
        super().__init__()
        if not 0 <= threshold < 1:
            raise ConfigurationError(f"the threshold is a probability under 1, not {threshold}")
        if part_kinds is None:
            raise ConfigurationError("a sieve learns beside the model's tasks, and it has none")
        self._least_log_odds, self._in_training = float(logit(threshold)), in_training
        self.max_span_width = argument_width
        self.pointers = Pointers(input_dim, hidden_dim, rank, len(_POINTERS))

    def _pointer_scores(self, tokens: Tensor, sentences: Sequence[PlacedSentence]) -> Tensor:
        starts, lengths = np.array([(start, len(sentence)) for sentence, start in sentences]).T
        scores: Tensor = self.pointers(
            tokens if self._in_training else tokens.detach(), starts, lengths
        )
        return scores

    def _example(self, pointers: Tensor, length: int, gold: Structure) -> tuple[Tensor, Flags]:
        """The score of every part of the structure's kind, and whether the structure has it."""
        if isinstance(gold, Graph):
            arcs = _flag_pairs(length, (arc[:2] for arc in gold.arcs))[:-1, :-1]
            return _arc_scores(pointers, length).flatten(), arcs.ravel()
        if isinstance(gold, Tree):
            brackets = _flag_pairs(length, gold.stripped().chains())
            return _constituent_scores(pointers, length), brackets[*all_spans(length).T]
        spans = _flag_pairs(length, ((start, end) for _, start, end in gold.arguments))
        scores = _argument_scores(pointers, gold.target[0], length, self.max_span_width)
        return scores, spans[*all_spans(length, self.max_span_width).T]

    @overrides
    def losses(
        self, batch: EncodedBatch, gold: Sequence[Sequence[Structure]]
    ) -> Iterator[LossValue]:
        if not self.training or not any(gold):
            return
        all_pointers = self._pointer_scores(batch.tokens, batch.placed)
        examples = [
            self._example(pointers, len(sentence), structure)
            for pointers, sentence, structures in zip(
                all_pointers, batch.sentences, gold, strict=True
            )
            for structure in structures
        ]
        scores, flags = zip(*examples, strict=True)
        labels = batch.tokens.new_tensor(np.concatenate(flags))
        yield LossValue(
            functional.binary_cross_entropy_with_logits(torch.cat(scores), labels, reduction="sum")
        )

    @torch.no_grad()
    def forward(self, tokens: Tensor, sentences: Sequence[PlacedSentence]) -> Pruning:
        if self.training and not self._in_training:
            return Pruning()
        pointers = to_array(self._pointer_scores(tokens, sentences))
        for scores, (sentence, _) in zip(pointers, sentences, strict=True):
            if len(sentence) > _LONG_SENTENCE and not self.training:
                _rule_out_far_parts(scores)
        starts = [start for _, start in sentences]
        return _Sifting(dict(zip(starts, pointers, strict=True)), self._passes)

    def _passes(self, scores: Floats) -> Flags:
        """In training, a part with a tenth of the threshold's odds passes one time in ten."""
        luck = np.random.exponential(size=scores.shape) if self.training else 0
        return scores + luck >= self._least_log_odds


class _Sifting(Pruning):
    """`pointers` has each sentence's scores, by its start."""

    def __init__(self, pointers: dict[int, Floats], passes: Callable[[Floats], Flags]) -> None:
        self._pointers, self._passes = pointers, passes

    @overrides
    def arguments(self, targets: Sequence[Target], max_width: int) -> Sequence[Flags | None]:
        return [
            self._passes(_argument_scores(self._pointers[start], first, length, max_width))
            for start, length, first, _ in targets
        ]

    @overrides
    def arcs(self, sentences: Sequence[PlacedSentence]) -> Sequence[Flags | None]:
        return [
            self._passes(_arc_scores(self._pointers[start], len(sentence)))
            for sentence, start in sentences
        ]

    @overrides
    def constituents(self, sentences: Sequence[PlacedSentence]) -> Sequence[Flags | None]:
        kept = []
        for sentence, start in sentences:
            kept.append(self._passes(_constituent_scores(self._pointers[start], len(sentence))))
            kept[-1][span_index(0, len(sentence))] = True  # Or there might be no tree at all.
        return kept

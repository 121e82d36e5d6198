"""A quick guess at which arcs and spans are worth scoring.

A pruner is trained first, and apart. A sieve learns beside the tasks, from their encoder.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import torch
from allennlp.common import FromParams
from allennlp.common.checks import ConfigurationError
from scipy.special import logit
from torch import Tensor, nn
from torch.nn import functional

from semparse_models.modules.batch import Encoded, Placed
from semparse_models.modules.frames import Target
from semparse_models.modules.layers import to_array
from semparse_models.modules.pruning.pointers import Pointers
from semparse_models.structures import Sentence
from semparse_models.structures.parts import Flags, Floats, Indices, all_spans, span_index

# From a head to a dependent; from a constituent's first token to its last; the same for an
# argument; and from a target to its argument's first and last token.
_ARC, _CONSTITUENT, _ARGUMENT, _FIRST, _LAST = _KINDS = range(5)


@lru_cache(maxsize=256)
def _ends(length: int, width: int | None) -> Indices:
    """(2, all_spans): their first and last tokens."""
    return np.ascontiguousarray((all_spans(length, width) - [0, 1]).T)


def _arguments(scores: Any, target: int, length: int, width: int) -> Any:
    """(all_spans,), from one sentence's tensor or array."""
    first, last = _ends(length, width)
    ends = scores[_FIRST, target][first] + scores[_LAST, target][last]
    return scores[_ARGUMENT][first, last] + ends


def _constituents(scores: Any, length: int) -> Any:
    first, last = _ends(length, None)
    return scores[_CONSTITUENT][first, last]


def _flags(length: int, pairs: Collection[tuple[int, int]]) -> Flags:
    flags = np.zeros((length + 1, length + 1), bool)
    flags[*np.array(list(pairs), int).reshape(-1, 2).T] = True
    return flags


class Sieve(nn.Module, FromParams):
    """The config's `model.sieve`. It keeps the parts whose chance is `threshold` or more.

    With `in_training`, the tasks learn only from those, the gold parts, and a sample of the rest,
    and the sieve's gradient reaches the encoder. Otherwise it leaves training as it would be.
    """

    def __init__(
        self,
        input_dim: int,
        tasks: set[str],
        max_span_width: int,
        threshold: float = 0.002,
        hidden_dim: int = 256,
        rank: int = 32,
        in_training: bool = False,
    ) -> None:
        super().__init__()
        if not 0 <= threshold < 1:
            raise ConfigurationError(f"the threshold is a probability under 1, not {threshold}")
        self._floor, self._width = float(logit(threshold)), max_span_width
        self._tasks, self.in_training = tasks, in_training
        self.pointers = Pointers(input_dim, hidden_dim, rank, len(_KINDS))

    def _scores(self, tokens: Tensor, sentences: Sequence[Placed]) -> Tensor:
        starts, lengths = np.array([(start, len(own)) for own, start in sentences]).T
        scores: Tensor = self.pointers(
            tokens if self.in_training else tokens.detach(), starts, lengths
        )
        return scores

    def _examples(self, scores: Tensor, sentence: Sentence) -> Iterator[tuple[Any, Flags]]:
        length = len(sentence)
        if sentence.graph:
            arcs = _flags(length, [arc[:2] for arc in sentence.graph.arcs])[:-1, :-1]
            yield scores[_ARC, :length, :length].flatten(), arcs.ravel()
        if sentence.tree:
            brackets = _flags(length, sentence.tree.stripped().chains())
            yield _constituents(scores, length), brackets[*all_spans(length).T]
        for frame in sentence.frames or ():
            spans = _flags(length, [(start, end) for _, start, end in frame.arguments])
            own = _arguments(scores, frame.target[0], length, self._width)
            yield own, spans[*all_spans(length, self._width).T]

    def loss(self, batch: Encoded) -> Tensor:
        pairs = zip(self._scores(batch.tokens, batch.sentences), batch.sentences, strict=True)
        if not (examples := [e for own, (s, _) in pairs for e in self._examples(own, s)]):
            return batch.tokens.new_zeros(())
        scores, gold = zip(*examples, strict=True)
        labels = batch.tokens.new_tensor(np.concatenate(gold))
        return functional.binary_cross_entropy_with_logits(
            torch.cat(scores), labels, reduction="sum"
        )

    @torch.no_grad()
    def forward(self, tokens: Tensor, sentences: Sequence[Placed]) -> "_Sifting":
        scores = to_array(self._scores(tokens, sentences))
        return _Sifting(
            {s.start: own for s, own in zip(sentences, scores, strict=True)},
            self._passes,
            self._tasks,
        )

    def _passes(self, scores: Floats) -> Flags:
        """In training, a part with a tenth of the threshold's odds passes one time in ten."""
        luck = np.random.exponential(size=scores.shape) if self.training else 0
        return scores + luck >= self._floor


class _Sifting:
    """A sieve's choices for one batch. `scores` has each sentence's, by its start."""

    def __init__(
        self, scores: dict[int, Floats], passes: Callable[[Floats], Flags], tasks: set[str]
    ) -> None:
        self._scores, self._passes, self._tasks = scores, passes, tasks

    def spans(self, targets: Sequence[Target], max_width: int) -> list[Flags] | None:
        if "frames" not in self._tasks:
            return None
        return [
            self._passes(_arguments(self._scores[start], first, length, max_width))
            for start, length, first, _ in targets
        ]

    def arcs(self, sentences: Sequence[Placed]) -> list[Flags] | None:
        if "dm" not in self._tasks:
            return None
        return [self._passes(self._scores[at][_ARC, : len(s), : len(s)]) for s, at in sentences]

    def constituents(self, sentences: Sequence[Placed]) -> list[Flags] | None:
        kept = [self._passes(_constituents(self._scores[at], len(s))) for s, at in sentences]
        for flags, (sentence, _) in zip(kept, sentences, strict=True):
            flags[span_index(0, len(sentence))] = True
        return kept

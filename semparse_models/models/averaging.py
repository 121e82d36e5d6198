"""A batch whose every score is the mean of several models'. Tasks cannot tell it from another."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, is_dataclass, replace
from typing import Any, Self, TypeVar

import numpy as np
from overrides import overrides
from torch import Tensor, nn

from semparse_models.modules.batch import EncodedBatch, PlacedSentence, Pruning
from semparse_models.modules.target import Target
from semparse_models.structures.parts import Flags

Result = TypeVar("Result")


def mean_scores(results: Sequence[Any]) -> Any:
    """The mean of each array of floats in results of one shape. The rest is the first result's."""
    first = results[0]
    if isinstance(first, Tensor | np.ndarray):
        is_float = (
            first.is_floating_point() if isinstance(first, Tensor) else first.dtype.kind == "f"
        )
        return sum(results) / len(results) if is_float else first
    if is_dataclass(first) and not isinstance(first, type):
        names = [attribute.name for attribute in fields(first)]
        means = {name: mean_scores([getattr(result, name) for result in results]) for name in names}
        return replace(first, **means)
    if isinstance(first, dict):
        return {key: mean_scores([result[key] for result in results]) for key in first}
    if isinstance(first, list | tuple):
        items = map(mean_scores, zip(*results, strict=True))
        return getattr(type(first), "_make", type(first))(items)  # A named tuple has `_make`.
    return sum(results) / len(results) if isinstance(first, float) else first


def _kept_by_any(choices: Sequence[Sequence[Flags | None]]) -> list[Flags | None]:
    """The union of several pruners' flags. `choices` is (pruners, problems)."""
    return [
        None if any(flags is None for flags in of_problem) else np.any(of_problem, axis=0)
        for of_problem in zip(*choices, strict=True)
    ]


class UnionPruning(Pruning):
    """A part is pruned only if every member prunes it."""

    def __init__(self, prunings: Sequence[Pruning]) -> None:
        self._prunings = prunings

    @overrides
    def arguments(self, targets: Sequence[Target], max_width: int) -> Sequence[Flags | None]:
        return _kept_by_any([pruning.arguments(targets, max_width) for pruning in self._prunings])

    @overrides
    def arcs(self, sentences: Sequence[PlacedSentence]) -> Sequence[Flags | None]:
        return _kept_by_any([pruning.arcs(sentences) for pruning in self._prunings])

    @overrides
    def constituents(self, sentences: Sequence[PlacedSentence]) -> Sequence[Flags | None]:
        return _kept_by_any([pruning.constituents(sentences) for pruning in self._prunings])


@dataclass(frozen=True)
class AveragingBatch(EncodedBatch):
    """The first member's tasks parse it, and its `tokens` are that member's."""

    member_tokens: Sequence[Tensor] = ()
    #: For each module of the first member's tasks: the module of that name in every member.
    counterparts: Mapping[nn.Module, Sequence[nn.Module]] = field(default_factory=dict)

    @overrides(check_signature=False)
    def with_tokens(self, by_member: Sequence[Tensor]) -> Self:
        return replace(self, tokens=by_member[0], member_tokens=by_member)

    @overrides(check_signature=False)
    def _with_rows(self, rows: slice) -> Self:
        return self.with_tokens([tokens[rows] for tokens in self.member_tokens])

    @overrides
    def by_member(self, method: Callable[..., Result], *arguments: Any) -> list[Result]:
        modules = self.counterparts[method.__self__]  # type: ignore[attr-defined]
        results = []
        for module, tokens in zip(modules, self.member_tokens, strict=True):
            batch = EncodedBatch(
                tokens, self.placed, self.pruning, self.wanted_labels, self.lexicon
            )
            results.append(getattr(module, method.__name__)(batch, *arguments))
        return results

    @overrides
    def scores(self, method: Callable[..., Result], *arguments: Any) -> Result:
        mean: Result = mean_scores(self.by_member(method, *arguments))
        return mean

"""`GrammarParser`, with the engine on the device."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from semparse_models.grammar.chains import closure
from semparse_models.grammar.cuda.best import CudaViterbi
from semparse_models.grammar.cuda.max_rule import CudaMaxRule
from semparse_models.grammar.cuda.sums import CudaExpectations
from semparse_models.grammar.grammar import Grammar
from semparse_models.grammar.parser import GrammarParser, Search


class CudaGrammarParser(GrammarParser):
    """A search with `max_width` stays on the CPU."""

    def __init__(
        self, grammars: Sequence[Grammar], search: Search | None = None, compiled: bool = False
    ) -> None:
        super().__init__(grammars, search)
        self._compiled = compiled

    def __reduce__(self) -> tuple[Any, ...]:
        """The engines hold kernels and arrays on a device, so a copy makes its own."""
        return type(self), (self.grammars, self.search, self._compiled)

    @cached_property
    def viterbi(self) -> Any:
        if self.search.max_width is not None:
            return super().viterbi
        chains = closure(self.grammars[0], self.paths, best=True)
        return CudaViterbi(self.grammars[0], chains, self._compiled, self.search.memory)

    @cached_property
    def max_rule(self) -> Any:
        return CudaMaxRule(self.grammars, self.paths, self.search.threshold)

    @cached_property
    def expectations(self) -> Any:
        return CudaExpectations(self.grammars[0], closure(self.grammars[0], self.paths, best=False))

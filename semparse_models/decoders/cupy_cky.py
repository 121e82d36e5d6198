"""CKY on a GPU."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from allennlp.common.checks import ConfigurationError
from overrides import overrides

from semparse_models.decoders.cky import CkyDecoder
from semparse_models.decoders.decoder import TreeDecoder
from semparse_models.grammar import spans
from semparse_models.grammar.chains import Chains
from semparse_models.grammar.cky.best import Viterbi
from semparse_models.grammar.cuda.best import CudaViterbi
from semparse_models.grammar.cuda.device import open_cupy
from semparse_models.grammar.cuda.parser import CudaGrammarParser
from semparse_models.grammar.grammar import Grammar
from semparse_models.grammar.parser import GrammarParser, Search
from semparse_models.structures.parts import TreeParts, TreeSolution


@TreeDecoder.register("cupy_cky")
class CupyCkyDecoder(CkyDecoder):
    """See docs/gpu.md. It works on its span scores' device, or else the current one."""

    takes_tensors = True

    def __init__(
        self,
        grammar: str | None = None,
        method: str = Search.method,
        threshold: float = Search.threshold,
        max_width: int | None = None,
        memory_mb: int = Search.memory_mb,
        kernels: str = "tables",
    ) -> None:
        super().__init__(grammar, method, threshold, max_width, memory_mb)
        if kernels not in ("tables", "compiled"):
            raise ConfigurationError(f"kernels are tables or compiled, not {kernels!r}")
        self._compiled = kernels == "compiled"
        open_cupy()  # So that a missing device is reported before any work is done.

    def __getstate__(self) -> dict[str, Any]:
        """The engines hold kernels and arrays on a device, so a copy makes its own."""
        return self.__dict__ | {"_engines": {}}

    @overrides
    def _viterbi(self, grammar: Grammar, chains: Chains) -> Viterbi:
        return CudaViterbi(grammar, chains, self._compiled, self.search.memory)

    @overrides
    def _device(self) -> int:
        return int(open_cupy().cuda.runtime.getDevice())

    @overrides
    def _without_grammar(self, batch: Sequence[TreeParts]) -> list[TreeSolution]:
        return spans.best_spans(self._engine(*spans.trivial_grammar()), batch)

    @overrides
    def parser(self, grammars: Sequence[Grammar]) -> GrammarParser:
        return CudaGrammarParser(grammars, self.search, self._compiled)

    def _array(self, scores: Any) -> Any:
        # DLPack shares the memory, and makes CuPy's current stream wait for torch's.
        if getattr(scores, "is_cuda", False):
            return open_cupy().from_dlpack(scores)
        return open_cupy().asarray(np.asarray(scores))

    @overrides
    def trees(self, batch: Sequence[TreeParts]) -> list[TreeSolution]:
        scores: Any = batch[0].span_scores if batch else None
        with open_cupy().cuda.Device(
            scores.device.index if getattr(scores, "is_cuda", False) else None
        ):
            return super().trees(
                [replace(parts, span_scores=self._array(parts.span_scores)) for parts in batch]
            )

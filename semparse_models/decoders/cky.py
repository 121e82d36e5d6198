"""CKY on the CPU."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from overrides import overrides

from semparse_models.decoders.decoder import TreeDecoder
from semparse_models.grammar import spans
from semparse_models.grammar.chains import Chains, labelled_chains
from semparse_models.grammar.cky.best import Viterbi
from semparse_models.grammar.grammar import Grammar
from semparse_models.grammar.parser import GrammarParser, Search
from semparse_models.structures.parts import TreeParts, TreeSolution


@TreeDecoder.register("cky")
class CkyDecoder(TreeDecoder):
    """See docs/grammars.md. `grammar` is an archive, which the model opens and hands back."""

    def __init__(
        self,
        grammar: str | None = None,
        method: str = Search.method,
        threshold: float = Search.threshold,
        max_width: int | None = None,
        memory_mb: int = Search.memory_mb,
    ) -> None:
        self.grammar = grammar
        self.search = Search(method, threshold, max_width, memory_mb)
        self._product: Viterbi | None = None

    def _viterbi(self, grammar: Grammar, chains: Chains) -> Viterbi:
        return Viterbi(grammar, chains, memory=self.search.memory)

    @cached_property
    def _spans_alone(self) -> Viterbi:
        return self._viterbi(*spans.trivial_grammar())

    def parser(self, grammars: Sequence[Grammar]) -> GrammarParser:
        """For a model that has no span scores."""
        return GrammarParser(grammars, self.search)

    def multiply_by(self, grammar: Grammar, labels: Sequence[str]) -> None:
        """From now on, the grammar weighs the trees of any problem that has its words."""
        self._product = self._viterbi(grammar, labelled_chains(grammar, labels))

    @overrides
    def trees(self, batch: Sequence[TreeParts]) -> list[TreeSolution]:
        if self._product is None or not all(parts.words for parts in batch):
            return spans.best_spans(self._spans_alone, batch)
        return [
            found or replace(spans.best_spans(self._spans_alone, [parts])[0], is_fallback=True)
            for parts, found in zip(batch, spans.best_products(self._product, batch), strict=True)
        ]

"""CKY on the CPU."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from overrides import overrides

from semparse_models.decoders.decoder import TreeDecoder
from semparse_models.decoders.stored_grammars import find_grammars, store_grammars
from semparse_models.grammar import spans
from semparse_models.grammar.chains import Chains, labelled_chains
from semparse_models.grammar.cky.best import Viterbi
from semparse_models.grammar.grammar import Grammar
from semparse_models.grammar.parser import GrammarParser, Search
from semparse_models.inference.constituents import decode_constituents
from semparse_models.structures.parts import TreeParts, TreeSolution


@TreeDecoder.register("cky")
class CkyDecoder(TreeDecoder):
    """See docs/grammars.md. `grammar` is the archive that its `grammars` come from."""

    def __init__(
        self,
        grammar: str | None = None,
        method: str = Search.method,
        threshold: float = Search.threshold,
        max_width: int | None = None,
        memory_mb: int = Search.memory_mb,
    ) -> None:
        self.grammar, self.serves_one_task = grammar, bool(grammar)
        self.grammars: Sequence[Grammar] = ()
        self.search = Search(method, threshold, max_width, memory_mb)
        self._product: tuple[Grammar, Chains] | None = None
        self._engines: dict[tuple[Grammar, int], Viterbi] = {}

    def _viterbi(self, grammar: Grammar, chains: Chains) -> Viterbi:
        return Viterbi(grammar, chains, memory=self.search.memory)

    def _device(self) -> int:
        """Which device an engine would be made for."""
        return -1

    def _engine(self, grammar: Grammar, chains: Chains) -> Viterbi:
        if (key := (grammar, self._device())) not in self._engines:
            self._engines[key] = self._viterbi(grammar, chains)
        return self._engines[key]

    def parser(self, grammars: Sequence[Grammar]) -> GrammarParser:
        """For a model that has no span scores."""
        return GrammarParser(grammars, self.search)

    def multiply_by(self, grammar: Grammar, labels: Sequence[str]) -> None:
        """From now on, the grammar weighs the trees of any problem that has its words."""
        self._product = grammar, labelled_chains(grammar, labels)

    @overrides
    def prepare(self, labels: Sequence[str], folder: Path | None) -> None:
        if self.grammar:
            self.grammars = find_grammars(self.grammar, folder)
            self.multiply_by(self.grammars[0], labels)

    @overrides
    def save_files(self, folder: Path) -> None:
        if self.grammars:
            store_grammars(self.grammars, self.grammar, folder)

    def _without_grammar(self, batch: Sequence[TreeParts]) -> list[TreeSolution]:
        return decode_constituents(batch)

    @overrides
    def trees(self, batch: Sequence[TreeParts]) -> list[TreeSolution]:
        if self._product is None or not all(parts.words for parts in batch):
            return self._without_grammar(batch)
        products = spans.best_products(self._engine(*self._product), batch)
        return [
            found or replace(self._without_grammar([parts])[0], is_fallback=True)
            for parts, found in zip(batch, products, strict=True)
        ]

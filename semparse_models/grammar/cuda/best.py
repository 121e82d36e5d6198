"""The best derivation, on the device."""

from collections.abc import Sequence

import numpy as np

from semparse_models.grammar.chains import Chains
from semparse_models.grammar.cky.batches import MEMORY, Derivation, Problem
from semparse_models.grammar.cky.best import Viterbi
from semparse_models.grammar.cuda.compiler import CompiledRules
from semparse_models.grammar.cuda.device import Array, Device
from semparse_models.grammar.cuda.layout import Layout
from semparse_models.grammar.cuda.rule_tables import RuleTables
from semparse_models.grammar.cuda.words import Words
from semparse_models.grammar.grammar import Grammar

#: How many threads search one span's rules for its best children.
_SEARCHERS = 256


class CudaViterbi(Viterbi):
    """`Viterbi` on the GPU. With `compiled`, binary rules are compiled to code instead of tables.

    A sentence that has no derivation goes to the CPU, which finds its best sequence of phrases.
    """

    def __init__(
        self, grammar: Grammar, chains: Chains, compiled: bool, memory: int = MEMORY
    ) -> None:
        super().__init__(grammar, chains, memory=memory)
        self._device = device = Device()
        self._kernels, self._words = device.kernels("viterbi"), Words(device, grammar)
        upload, binary, unary = device.upload, self.expansions.binary, self.expansions.chains
        self._chains = (
            *map(upload, (unary.blocks, unary.starts, unary.labels, unary.sources)),
            upload(unary.weights, np.float32),
        )
        self._chain_of_entry = chains.rules.owners[unary.origins]
        lefts = np.repeat(binary.heads, np.diff(binary.starts))
        self._children = tuple(map(upload, (binary.starts[binary.blocks], lefts, binary.sources)))
        self._weights = upload(binary.weights, np.float32)
        self._rules = (CompiledRules if compiled else RuleTables)(device, grammar)

    def __call__(self, problems: Sequence[Problem]) -> list[Derivation]:
        found = self._device.answers(self._of_batch, problems, self._size)
        unparsed = [
            problem
            for problem, derivation in zip(problems, found, strict=True)
            if derivation is None
        ]
        covers = iter(super().__call__(list(map(self._on_host, unparsed))))
        return [derivation or next(covers) for derivation in found]

    def _on_host(self, problem: Problem) -> Problem:
        scores = problem.span_scores
        return problem._replace(
            span_scores=None if scores is None else self._device.xp.asnumpy(scores)
        )

    def _size(self, length: int) -> int:
        phrases, states = self.grammar.phrases, len(self.grammar.states)
        spans = length * (length + 1) // 2
        return 8 * (spans * (phrases + self.charts.labels) + 2 * length * states)

    def _span_scores(self, problems: Sequence[Problem], layout: Layout) -> Array:
        """(spans, labels), with the spans in the chart's order."""
        labels, xp = self.charts.labels, self._device.xp
        spans = xp.empty((int(layout.wider[0]), labels), np.float32)
        if labels:
            widths, lanes = layout.all_spans()
            scores = [xp.asarray(problem.span_scores)[:, :labels] for problem in problems]
            spans[layout.wider[widths] + lanes] = xp.concatenate(scores)
        return spans

    def _of_batch(self, problems: Sequence[Problem]) -> list[Derivation | None]:
        layout = Layout(self._device, problems, self.grammar.phrases, len(self.grammar.states))
        top, bottom = self._device.log_zeros((2, layout.size), np.float32)
        layout.block(bottom, 1)[:] = self._words(problems, layout.word_lanes())
        spans = self._span_scores(problems, layout)
        chains = *layout.arguments, self.charts.labels, *self._chains, spans, bottom
        for width in range(1, layout.length + 1):
            if width > 1:
                self._rules(layout, width, top, bottom)
            count = layout.states_over(width)
            self._kernels.launch("chains", layout.spans[width], count, *chains, width, count, top)
        return self._derivations(layout, chains, top)

    def _derivations(
        self, layout: Layout, chains: tuple[Array, ...], top: Array
    ) -> list[Derivation | None]:
        """Grows a queue of spans from each root. With no derivation, the queue stays empty."""
        xp, upload, launch = self._device.xp, self._device.upload, self._kernels.launch
        scores, firsts = top[layout.roots()], layout.first_tokens
        counts, rows = (scores > -np.inf).astype(np.int32), np.zeros((2 * firsts[-1], 3))
        rows[2 * firsts[:-1], 1] = layout.lengths
        queues = upload(firsts), counts, upload(rows)
        state = xp.zeros(layout.sentences, np.int32), xp.zeros(layout.sentences, np.uint64)
        search = *self._children, self._weights, top, *state
        for row in range(2 * layout.length - 1):
            growing = int(np.count_nonzero(2 * layout.lengths - 1 > row))
            launch("advance", growing, 1, *chains, growing, row, *queues, *self._children, *state)
            launch("search", _SEARCHERS, growing, *layout.arguments, growing, row, *queues, *search)

        spans = xp.asnumpy(queues[-1]).astype(np.int64)
        spans[:, 2] = self._chain_of_entry[spans[:, 2]]
        found = zip(firsts[:-1].tolist(), counts.tolist(), scores.tolist(), strict=True)
        return [
            Derivation(spans[2 * first : 2 * first + count], score) if count else None
            for first, count, score in found
        ]

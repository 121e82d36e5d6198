"""The best derivation, on the device."""

import math
from collections.abc import Sequence

import numpy as np

from semparse_models.grammar.chains import Chains
from semparse_models.grammar.cky.batches import MEMORY, Derivation, Problem
from semparse_models.grammar.cky.best import Viterbi
from semparse_models.grammar.cky.charts import span_places
from semparse_models.grammar.cuda.charts import Queues, Shape, Words
from semparse_models.grammar.cuda.compiler import CompiledRules
from semparse_models.grammar.cuda.device import Array, Device
from semparse_models.grammar.cuda.rule_tables import OVERRUN, RuleTables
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
        lefts = np.repeat(binary.heads, np.diff(binary.starts))
        self._children = tuple(map(upload, (binary.starts[binary.blocks], lefts, binary.sources)))
        self._weights = upload(binary.weights, np.float32)
        self._rules = (CompiledRules if compiled else RuleTables)(device, grammar)

    def __call__(self, problems: Sequence[Problem]) -> list[Derivation]:
        found = self._device.answers(self._of_batch, problems, self.charts.size)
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

    def _span_scores(self, problems: Sequence[Problem], shape: Shape) -> Array:
        labels, xp = self.charts.labels, self._device.xp
        spans = self._device.log_zeros((shape.length, labels, shape.lanes), np.float32)
        if labels:
            for sentence, problem in enumerate(problems):
                width, lane = span_places(len(problem.words), shape.sentences, sentence)
                spans[width - 1, :, lane] = xp.asarray(problem.span_scores)[:, :labels]
        return spans

    def _of_batch(self, problems: Sequence[Problem]) -> list[Derivation | None]:
        device, launch = self._device, self._kernels.launch
        shape, states = Shape.of(problems, self.grammar.phrases), len(self.grammar.states)
        rows = shape.row(1) + states
        room = rows + math.ceil(OVERRUN / shape.lanes)
        top, bottom = device.log_zeros((2, room, shape.lanes), np.float32)
        bottom[shape.row(1) : rows] = self._words(problems, shape)
        chains = (
            *shape,
            self.charts.labels,
            *self._chains,
            self._span_scores(problems, shape),
            bottom,
        )
        for width in range(1, shape.length + 1):
            if width > 1:
                self._rules(shape, width, top, bottom)
            count = states if width == 1 else shape.phrases
            launch("chains", shape.spans(width), count, *chains, width, count, top)

        queues = Queues(device, problems, shape, top)
        found, parents = (
            device.xp.zeros(shape.sentences, dtype) for dtype in (np.uint64, np.int32)
        )
        state = parents, queues.counts, queues.rows
        for row in range(2 * shape.length - 1):
            launch("advance", shape.sentences, 1, *chains, row, *self._children, found, *state)
            launch(
                "search",
                _SEARCHERS,
                shape.sentences,
                *shape,
                row,
                *self._children,
                self._weights,
                top,
                *state,
                found,
            )
        return queues.fetched(self.chains.rules.owners[self.expansions.chains.origins])

"""Max-rule decoding on the device, from exact posteriors."""

import math
from collections.abc import Sequence

import numpy as np

from semparse_models.grammar.chains import Path, closure, unweighted
from semparse_models.grammar.cky.batches import Derivation, Problem
from semparse_models.grammar.cky.max_rule import retrying_with_wider_search
from semparse_models.grammar.cky.semirings import LogSums
from semparse_models.grammar.cky.tables import live_entries
from semparse_models.grammar.cuda.charts import Queues, Shape
from semparse_models.grammar.cuda.device import Device
from semparse_models.grammar.cuda.sums import Charts, CudaExpectations
from semparse_models.grammar.grammar import Grammar
from semparse_models.grammar.rules import Rules, first_states


def _identities(grammar: Grammar) -> Rules:
    rules = unweighted(grammar.sizes, [(symbol,) for symbol in range(len(grammar.symbols))])
    return rules.reweighted((rules.states[0] == rules.states[2]).astype(float))


class CudaMaxRule:
    """`MaxRule` on the GPU. It prunes a span's symbols whose posteriors are under `threshold`."""

    def __init__(
        self, grammars: Sequence[Grammar], paths: Sequence[Path], threshold: float
    ) -> None:
        self._device, self._grammars, self._threshold = Device(), grammars, threshold
        self._kernels, upload = self._device.kernels("max_rule"), self._device.upload
        self._members, keys, states, weights = [], [], [], []
        for member, grammar in enumerate(grammars):
            chains = closure(grammar, paths, best=False)
            self._members.append(CudaExpectations(grammar, chains))
            rules = grammar.binary + chains.rules + _identities(grammar)
            entries, entry_states, logs = live_entries(LogSums(), rules)
            keys.append(rules.owners[entries] * len(grammars) + member)
            states.append(entry_states.T)
            weights.append(logs)
        order = np.argsort(np.concatenate(keys), kind="stable")
        starts = np.searchsorted(
            np.concatenate(keys)[order], np.arange(len(rules) * len(grammars) + 1)
        )
        table = np.concatenate(states)[order]
        self._entries = (
            *map(upload, (starts, table[:, 0], table[:, 1:])),
            upload(np.concatenate(weights)[order], float),
        )

        first, self._symbols = grammars[0], len(grammars[0].symbols)
        self._phrases = int(np.searchsorted(first_states(first.sizes), first.phrases))
        self._rules, self._first_identity = upload(rules.symbols), len(rules) - self._symbols
        self._chain_numbers = np.arange(len(rules)) - len(first.binary)
        tops, bounds = chains.rules.symbols[:, 0], np.arange(self._symbols + 1)
        self._first_rules = upload(np.searchsorted(first.binary.symbols[:, 0], bounds))
        by_top = np.argsort(tops, kind="stable")
        self._chains = (
            upload(np.searchsorted(tops[by_top], bounds)),
            upload(by_top + len(first.binary)),
        )

    def __call__(self, problems: Sequence[Problem]) -> list[Derivation | None]:
        def size(length: int) -> int:
            return (
                sum(member.size(length) for member in self._members)
                + 24 * length**2 * self._symbols
            )

        return self._device.answers(
            lambda batch: retrying_with_wider_search(self._decode, batch, self._threshold),
            problems,
            size,
        )

    def _decode(self, problems: Sequence[Problem], threshold: float) -> list[Derivation | None]:
        device, launch = self._device, self._kernels.launch
        shape = Shape.of(problems, self._phrases)
        firsts = first_states(np.array([member.rows(shape) for member in self._members]))
        charts = Charts(*device.log_zeros((4, firsts[-1], shape.lanes), float))
        for member, first, stop in zip(self._members, firsts, firsts[1:], strict=False):
            member_charts = Charts(*(chart[first:stop] for chart in charts))
            member.inside(problems, member_charts)
            member.outside(problems, member_charts)

        size = 2, shape.row(1) + self._symbols, shape.lanes
        tops, bottoms = device.log_zeros(size, float)
        chains, rules = device.xp.zeros(size, np.int32)
        phrases = device.upload([grammar.phrases for grammar in self._grammars])
        shared = *shape, len(self._members), phrases, device.upload(firsts), *self._entries
        floor = np.float64(len(self._members) * math.log(threshold) if threshold else -math.inf)
        for width in range(1, shape.length + 1):
            count = self._symbols if width == 1 else shape.phrases
            tables = self._first_identity, floor, self._first_rules, self._rules
            values = charts.outside_bottom, charts.bottom, charts.top, tops, bottoms, rules
            launch(
                "choose_rules", shape.spans(width), count, *shared, width, count, *tables, *values
            )
            rest = (
                *self._chains,
                self._rules,
                charts.outside_top,
                charts.bottom,
                bottoms,
                tops,
                chains,
            )
            launch("choose_chains", shape.spans(width), count, *shared, width, count, *rest)
        queues = Queues(device, problems, shape, tops)
        launch(
            "follow",
            shape.sentences,
            1,
            *shape,
            self._rules,
            chains,
            rules,
            queues.counts,
            queues.rows,
        )
        return queues.fetched(self._chain_numbers)

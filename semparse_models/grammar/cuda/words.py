"""A lexicon on the device, so that only word indices need to be uploaded."""

from collections.abc import Sequence

from semparse_models.grammar.cky.batches import Problem
from semparse_models.grammar.cuda.device import Array, Device
from semparse_models.grammar.grammar import Grammar
from semparse_models.grammar.rules import NONE
from semparse_models.structures.parts import Indices


class Words:
    def __init__(self, device: Device, grammar: Grammar) -> None:
        self._device, self._kernels, self._grammar = device, device.kernels("words"), grammar
        self._tags = {tag: row for row, tag in enumerate(grammar.tag_states)}
        rules = grammar.lexicon.rules
        self._tables = (
            device.upload(grammar.lexicon.first_entries),
            device.upload(rules.states[0]),
            device.upload(rules.weights, float),
            device.upload(list(grammar.tag_states.values()), bool),
        )

    def __call__(
        self, problems: Sequence[Problem], lanes: Indices, rows: Indices | None = None
    ) -> Array:
        """(states, lanes): the logs of `word_weights`. `lanes` has each token's lane."""
        lexicon, upload = self._grammar.lexicon, self._device.upload
        if rows is None:
            rows = lexicon.look_up([problem.words for problem in problems])
        tags: list[int] = []
        for problem in problems:
            given = [self._tags.get(tag or "", NONE) for tag in problem.tags or ()]
            tags += given or [NONE] * len(problem.words)
        tokens = (
            upload(rows),
            upload(lexicon.signature_shares(rows), float),
            upload(tags),
            upload(lanes),
        )
        values = self._device.log_zeros((len(self._grammar.states), len(rows)), float)
        self._kernels.launch("words", len(rows), 1, *values.shape, *tokens, *self._tables, values)
        return values

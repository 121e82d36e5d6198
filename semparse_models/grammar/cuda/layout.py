"""Where the spans of a batch are in a chart on the device.

A chart has no padding, since the work on a padded sentence would grow with the cube of the longest.
A *lane* is a token, and stands for the spans that start at it. Lanes are ordered by how many words
remain in their sentence, most first, and then by sentence. So the spans of any width take the first
lanes. A chart has a block of (states, lanes) for each width, widest first.
"""

from collections.abc import Sequence

import numpy as np

from semparse_models.grammar.cky.batches import Problem
from semparse_models.grammar.cuda.device import Array, Device
from semparse_models.grammar.rules import first_states
from semparse_models.structures.parts import Indices, all_spans


class Layout:
    """The problems must come longest first. Only the first `phrases` states span several words."""

    def __init__(
        self, device: Device, problems: Sequence[Problem], phrases: int, states: int
    ) -> None:
        self.lengths = np.array([len(problem.words) for problem in problems])
        self.sentences, self.length = len(problems), int(self.lengths[0])
        self.phrases, self.states = phrases, states
        #: Each sentence's first token, and then the number of tokens.
        self.first_tokens = first_states(self.lengths)
        widths = np.arange(self.length + 2)
        long_enough = np.searchsorted(-self.lengths, -widths, side="right") * (widths > 0)
        #: By width: the number of spans, and the number of wider ones.
        self.spans = np.cumsum(long_enough[::-1])[::-1]
        self.wider = np.cumsum(self.spans[::-1])[::-1] - self.spans
        self.size = self.first_place(1) + states * int(self.spans[1])
        remaining = np.repeat(widths[::-1], long_enough[::-1])
        #: What a kernel calls `CHART`.
        self.arguments = phrases, *map(device.upload, (self.spans, self.wider, remaining))

    def states_over(self, width: int) -> int:
        return self.states if width == 1 else self.phrases

    def first_place(self, width: int) -> int:
        return int(self.wider[width]) * self.phrases

    def block(self, chart: Array, width: int) -> Array:
        """A view of one width's (states, lanes)."""
        first, shape = self.first_place(width), (self.states_over(width), int(self.spans[width]))
        return chart[first : first + shape[0] * shape[1]].reshape(shape)

    def lanes(self, sentences: Indices, starts: Indices) -> Indices:
        return self.spans[self.lengths[sentences] - starts + 1] + sentences

    def word_lanes(self) -> Indices:
        """The lane of each token, for all the sentences in turn."""
        sentences = np.repeat(np.arange(self.sentences), self.lengths)
        return self.lanes(sentences, np.arange(len(sentences)) - self.first_tokens[sentences])

    def all_spans(self) -> tuple[Indices, Indices]:
        """The width and the lane of each of `all_spans`, for all the sentences in turn."""
        spans = [all_spans(length) for length in self.lengths.tolist()]
        starts, ends = np.concatenate(spans).T
        sentences = np.repeat(np.arange(self.sentences), list(map(len, spans)))
        return ends - starts, self.lanes(sentences, starts)

    def root_lanes(self) -> Indices:
        return self.spans[self.lengths + 1] + np.arange(self.sentences)

    def roots(self) -> Indices:
        """The place of the start symbol over each sentence."""
        return self.wider[self.lengths] * self.phrases + self.root_lanes()

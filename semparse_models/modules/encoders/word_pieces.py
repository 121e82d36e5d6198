"""Splits words into a transformer's word pieces, and long sentences into overlapping windows."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from tokenizers import Tokenizer

from semparse_models.structures import Sentence
from semparse_models.structures.parts import Indices
from semparse_models.text.words import CACHED_WORDS, normalize

_MAX_PIECES_PER_WORD = 16


class PieceBatch(NamedTuple):
    ids: Indices  # (windows, slots)
    mask: Indices  # (windows, slots): 0 for padding
    slots: Indices  # (pieces,): where each piece of each word in turn is, in the flattened `ids`
    counts: Indices  # (tokens,): how many pieces each word has, at least one


def group_for_padding(lengths: Indices, overhead: float) -> list[Indices]:
    """Groups windows of similar length, so that each group can be padded separately.

    A group is split in two only if that saves more than `overhead` slots of padding. Even sentences
    with the same number of words differ enough in pieces to make a quarter of a batch padding.
    """
    order = np.argsort(lengths, kind="stable")
    savings = (lengths.max() - lengths[order]) * np.arange(1, len(order) + 1)
    if savings.max() <= overhead:
        return [np.arange(len(lengths))]
    sides = np.split(order, [savings.argmax() + 1])
    return [side[group] for side in sides for group in group_for_padding(lengths[side], overhead)]


class WordPieces:
    def __init__(self, tokenizer_json: str, window: int, unknown: int, padding: int) -> None:
        self._settings = tokenizer_json, window, unknown, padding
        self._tokenizer = Tokenizer.from_str(tokenizer_json)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True  # A user's "[SEP]" is text.
        probe = self._tokenizer.encode("a")
        special = probe.special_tokens_mask
        self._prefix = probe.ids[: special.index(0)]
        self._suffix = probe.ids[len(special) - special[::-1].index(0) :]
        self._room = window - len(self._prefix) - len(self._suffix)
        self._unknown, self._padding = unknown, padding
        self._pieces = lru_cache(maxsize=CACHED_WORDS)(self._split)

    def __reduce__(self) -> tuple[Any, ...]:
        """The cache cannot be pickled, and a pickled tokenizer forgets `encode_special_tokens`."""
        return WordPieces, self._settings

    def _split(self, word: str) -> list[int]:
        # Byte-level tokenizers mark the start of a word by the space before it.
        ids = self._tokenizer.encode(f" {normalize(word)[:200]}", add_special_tokens=False).ids
        return ids[:_MAX_PIECES_PER_WORD] or [self._unknown]

    def __call__(self, sentences: Sequence[Sentence]) -> PieceBatch:
        """Encodes a batch. A sentence that is too long for one window gets several.

        Windows overlap by half, and each piece is read from the window whose middle is nearest.
        """
        windows: list[list[int]] = []
        counts: list[int] = []
        rows, columns = [], []
        for sentence in sentences:
            words = [self._pieces(word) for word in sentence.words]
            pieces = [piece for word in words for piece in word]
            last = max(len(pieces) - self._room, 0)
            starts = np.array([*range(0, last, max(self._room // 2, 1)), last])
            places = np.arange(len(pieces))
            nearest = np.abs(places[:, None] - starts - (self._room - 1) / 2).argmin(axis=1)
            rows.append(len(windows) + nearest)
            columns.append(len(self._prefix) + places - starts[nearest])
            for start in starts:
                windows.append(self._prefix + pieces[start : start + self._room] + self._suffix)
            counts += map(len, words)
        lengths = np.array([len(window) for window in windows])
        mask = np.arange(lengths.max()) < lengths[:, None]
        ids = np.full(mask.shape, self._padding)
        ids[mask] = np.concatenate(windows)
        slots = np.concatenate(rows) * mask.shape[1] + np.concatenate(columns)
        return PieceBatch(ids, mask.astype(np.int64), slots, np.array(counts))

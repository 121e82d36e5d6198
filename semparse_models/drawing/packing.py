"""Compresses pieces of markup, in the format that deferral.js reads.

A pack is a zlib stream of numbered parts, each followed by `_END_OF_PART`. In a part, `<@12>`
stands for part 12 of the pack `recurring`.
"""

import re
import zlib
from collections import defaultdict
from collections.abc import Callable

#: Users' text is escaped, so it can hold neither this nor a reference such as `<@12>`. The line
#: break keeps a match of `_RECURRING` within one part.
_END_OF_PART = "\n<|>"
#: Compressing this many parts at a time takes half as long as compressing each as it comes.
_BATCH_SIZE = 256
#: Markup that recurs too far apart for zlib to notice. Each match is stored once, and replaced by
#: a reference. The script puts it back, so a pattern that stops matching only makes a file larger.
_RECURRING = (
    re.compile(r"<div><dt>.*?</div>"),  # An entry of a legend.
    re.compile(r'<div class="definition">.*?</div>'),  # The definition of a frame or a sense.
    re.compile(r'<mark class="c\d" title="[^"]*"'),  # The tooltip of a role.
    re.compile(r'\. It leads [^"<]*">'),  # The tooltip of an arc.
    re.compile(r'<div style="--reach.*?</svg>(<span class="arc" style="[^"]*")?'),  # Arcs' lines.
    re.compile(r'<div class="phrase.*?</b>'),  # The label of a phrase.
    re.compile(r'<span class="word"><small.*?</small>'),  # A part of speech.
)


class _Pack:
    """`shorten` is applied to the markup before it is compressed."""

    def __init__(self, shorten: Callable[[str], str]) -> None:
        self._shorten = shorten
        self._compressor = zlib.compressobj()
        self._compressed = bytearray()
        self._batch: list[str] = []
        self._length = 0

    def _compress_batch(self) -> None:
        markup = self._shorten("".join(self._batch))
        self._compressed += self._compressor.compress(markup.encode(errors="replace"))
        self._batch.clear()

    def add(self, part: str) -> int:
        self._batch += part, _END_OF_PART
        self._length += 1
        if self._length % _BATCH_SIZE == 0:
            self._compress_batch()
        return self._length - 1

    def finish(self) -> bytes:
        self._compress_batch()
        return bytes(self._compressed) + self._compressor.flush()


class Packer:
    """A pack for each kind of part, since parts that are alike compress best together."""

    def __init__(self) -> None:
        self._packs: dict[str, _Pack] = defaultdict(lambda: _Pack(self._with_references))
        self._recurring = _Pack(shorten=lambda markup: markup)
        self._references: dict[str, str] = {}

    def _reference(self, match: re.Match[str]) -> str:
        markup = match.group()
        if markup not in self._references:
            self._references[markup] = f"<@{self._recurring.add(markup)}>"
        return self._references[markup]

    def _with_references(self, markup: str) -> str:
        for pattern in _RECURRING:
            markup = pattern.sub(self._reference, markup)
        return markup

    def add(self, kind: str, part: str) -> int:
        """Returns the part's number in its pack, from 0."""
        return self._packs[kind].add(part)

    def finish(self) -> dict[str, bytes]:
        """The packs by kind. Finishing one may add recurring markup, so that pack comes last."""
        packs = {kind: pack.finish() for kind, pack in self._packs.items()}
        return packs | {"recurring": self._recurring.finish()}

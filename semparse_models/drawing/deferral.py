"""The parts of a result that are out of sight at first: the content of folds, and the downloads.

They are over nine tenths of a result. A short result has them in place, and needs no script. A long
one has them compressed at its end, and deferral.js puts each in place when it comes into sight.
"""

import zlib
from abc import ABC, abstractmethod
from base64 import b64encode
from collections.abc import Iterable

from markupsafe import Markup

from semparse_models.drawing.markup import joined, tag
from semparse_models.drawing.packing import Packer


def _base64(content: bytes) -> str:
    return b64encode(content).decode()


class Deferral(ABC):
    """Where one result keeps its parts."""

    @abstractmethod
    def defer(self, kind: str, *children: str, stand_ins: Iterable[Markup] = ()) -> Markup:
        """The markup for a part that may be built late.

        - `kind`: parts of one kind are alike, and are compressed together.
        - `children`: the part's content, which may hold other deferred parts.
        - `stand_ins`: empty elements that the filters read until the part is built.
        """

    @abstractmethod
    def download(self, text: str, file_name: str, media_type: str, content: bytes) -> Markup:
        """A link that saves `content` as a file."""

    @abstractmethod
    def packs(self) -> Markup:
        """The markup that ends the result. No part can be deferred after this."""


class InPlace(Deferral):
    """Leaves every part where it belongs."""

    def defer(self, kind: str, *children: str, stand_ins: Iterable[Markup] = ()) -> Markup:
        return joined(children)

    def download(self, text: str, file_name: str, media_type: str, content: bytes) -> Markup:
        address = f"data:{media_type};charset=utf-8;base64,{_base64(content)}"
        return tag("a", "", text, href=address, download=file_name)

    def packs(self) -> Markup:
        return Markup()


class Packed(Deferral):
    """Compresses every part, and leaves a placeholder with its kind and number."""

    def __init__(self) -> None:
        self._packer = Packer()

    def defer(self, kind: str, *children: str, stand_ins: Iterable[Markup] = ()) -> Markup:
        number = self._packer.add(kind, joined(children))
        return tag("div", "", *stand_ins, data_part=f"{kind} {number}")

    def download(self, text: str, file_name: str, media_type: str, content: bytes) -> Markup:
        packed = _base64(zlib.compress(content))
        return tag("a", "", text, download=file_name, type=media_type, data_packed=packed)

    def packs(self) -> Markup:
        return joined(
            tag("template", "", data_kind=kind, data_packed=_base64(pack))
            for kind, pack in self._packer.finish().items()
        )

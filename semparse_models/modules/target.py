"""Where a target lies in a batch, as scorers and pruners take it."""

from typing import NamedTuple


class Target(NamedTuple):
    """Tokens `first` to `last`, inclusive, of the sentence that begins at the position `start`."""

    start: int
    length: int
    first: int
    last: int

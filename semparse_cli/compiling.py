"""Tells the user why the first run on a machine is slow."""

import logging
from functools import cache
from typing import Any

from numba.core import event

logger = logging.getLogger(__name__)


class _Announcer(event.Listener):
    _has_announced = False

    def on_start(self, _: Any) -> None:
        if not self._has_announced:
            logger.info("Compiling the kernels, once. It can take up to a minute.")
            self._has_announced = True

    def on_end(self, _: Any) -> None:
        pass


@cache
def announce_compiling() -> None:
    """From now on, the first kernel that numba has to compile logs one line."""
    event.register("numba:compile", _Announcer())

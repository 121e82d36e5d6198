"""Flags that take a list, with commas between its items."""

import argparse
from typing import Any


class JoinWithCommas(argparse.Action):
    """Makes `--frames A --frames B` the same as `--frames A,B`."""

    def __call__(
        self, parser: Any, namespace: argparse.Namespace, values: Any, option_string: Any = None
    ) -> None:
        earlier = getattr(namespace, self.dest)
        setattr(namespace, self.dest, values if earlier is None else f"{earlier},{values}")

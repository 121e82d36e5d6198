"""Turns Jsonnet's stack trace into one message with a file and a line."""

import os
import re
from collections.abc import Callable
from typing import Any

from semparse_models.errors import InputError

_UNSET = re.compile(r"undefined external variable: (\w+)")
_STATIC = re.compile(r"STATIC ERROR: (?P<path>.*?):?\(?(?P<line>\d+):[\d:()-]+: (?P<problem>.*)")
_STACK_FRAME = re.compile(r"^\t(?!std\.jsonnet)(?P<path>[^\t\n]+?):\(?(?P<line>\d+):", re.MULTILINE)


def _explain(trace: str, source: str) -> InputError:
    if static := _STATIC.match(trace):
        return InputError(static["problem"], static["path"] or source, int(static["line"]))
    problem = trace.partition("\n")[0].removeprefix("RUNTIME ERROR: ")
    if unset := _UNSET.search(trace):
        problem = f"the variable {unset[1]} is not set; set it with `export {unset[1]}=...`"
    if place := _STACK_FRAME.search(trace):
        return InputError(problem, place["path"], int(place["line"]))
    return InputError(problem, source)


def explaining(evaluate: Callable[..., str]) -> Callable[..., str]:
    """Wraps Jsonnet's `evaluate_file` or `evaluate_snippet`. An empty path means overrides."""

    def evaluate_or_explain(path: str, *args: Any, **kwargs: Any) -> str:
        if os.path.isdir(path):  # Jsonnet would abort the process.
            raise InputError("this is a folder; name a config file, such as a .jsonnet", path)
        try:
            return evaluate(path, *args, **kwargs)
        except RuntimeError as error:
            raise _explain(str(error), path or "--overrides") from None

    return evaluate_or_explain

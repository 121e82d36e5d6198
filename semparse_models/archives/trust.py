"""While an archive loads, its config can choose among the classes at hand, and nothing more.

Our edits to AllenNLP call these checks wherever a config could make it import or fetch code.
"""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from semparse_models.errors import InputError

#: While an archive loads: the user's own overrides, which are trusted.
_OVERRIDES: ContextVar[str | None] = ContextVar("overrides", default=None)
_RUNS_FETCHED_CODE = re.compile("trust_remote_code|weights_only|_implementation|use_kernels")


@contextmanager
def distrusting_the_config(overrides: str) -> Iterator[None]:
    before = _OVERRIDES.set(overrides)
    try:
        yield
    finally:
        _OVERRIDES.reset(before)


def refuse_from_archive(problem: str) -> None:
    """Outside the loading of an archive, it does nothing."""
    if _OVERRIDES.get() is not None:
        raise InputError(problem)


def check_class_name(base: type, name: str) -> None:
    """A dotted name must be of a subclass of `base` that is already imported, or be the user's."""
    if "." not in name or name in (_OVERRIDES.get() or ""):
        return
    module, _, class_name = name.rpartition(".")
    found = vars(sys.modules[module]).get(class_name) if module in sys.modules else None
    if not (isinstance(found, type) and issubclass(found, base)):
        remedy = f"if you trust that, list {module} in the file .allennlp_plugins"
        refuse_from_archive(f"its config would import and run {name}; {remedy}")


def check_download(url: str) -> None:
    """Only the user may name an archive to download."""
    if url not in (_OVERRIDES.get() or ""):
        refuse_from_archive(f"its config would download {url}")


def _asks_for_code(value: Any) -> bool:
    if hasattr(value, "items"):
        return any(
            _RUNS_FETCHED_CODE.search(key) or _asks_for_code(inner) for key, inner in value.items()
        )
    return isinstance(value, list) and any(map(_asks_for_code, value))


def check_options(options: Any) -> None:
    if _asks_for_code(options):
        refuse_from_archive("its config gives transformers an option that can run fetched code")

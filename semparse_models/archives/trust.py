"""While an archive loads, its config can choose among the classes at hand, and nothing more."""

import functools
import pickle
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from semparse_models.compat.hooks import after_import
from semparse_models.errors import InputError, is_expected, located

#: The user's own overrides, while an archive loads.
_OVERRIDES: ContextVar[str | None] = ContextVar("overrides", default=None)
_RISKY = re.compile("trust_remote_code|weights_only|_implementation|use_kernels")


def refuse_from_archive(problem: str) -> None:
    """Outside the loading of an archive, it does nothing."""
    if _OVERRIDES.get() is not None:
        raise InputError(problem)


@contextmanager
def distrusting(archive: str | Path, overrides: str) -> Iterator[None]:
    """It also gives one message for the many ways in which damaged contents fail."""
    from safetensors import SafetensorError

    damage = (
        SafetensorError,
        pickle.UnpicklingError,
        LookupError,
        RuntimeError,
        TypeError,
        ValueError,
    )
    before = _OVERRIDES.set(overrides)
    try:
        with located(archive):
            yield
    except (*damage, AttributeError) as error:
        if is_expected(error):
            raise
        cause = "it is damaged" + (
            ", or does not fit the overrides" if overrides.strip("{}") else ""
        )
        reason = " ".join(str(error).split())[:300]
        raise InputError(f"{cause} ({type(error).__name__}: {reason})", archive) from error
    finally:
        _OVERRIDES.reset(before)


def _asks_for_code(value: Any) -> bool:
    if hasattr(value, "items"):
        return any(_RISKY.search(key) or _asks_for_code(own) for key, own in value.items())
    return isinstance(value, list) and any(map(_asks_for_code, value))


@after_import("allennlp.common.registrable")
def _guard_names(module: Any) -> None:
    stock = module.Registrable.resolve_class_name.__func__

    @functools.wraps(stock)
    def resolve_class_name(base: Any, name: str) -> Any:
        # AllenNLP would import any dotted name, and call it with the config's arguments.
        overrides, is_registered = _OVERRIDES.get(), name in module.Registrable._registry[base]
        if overrides is not None and not is_registered and "." in name and name not in overrides:
            package, _, own = name.rpartition(".")
            found = vars(sys.modules[package]).get(own) if package in sys.modules else None
            if not (isinstance(found, type) and issubclass(found, base)):
                remedy = f"if you trust that, list {package} in the file .allennlp_plugins"
                raise InputError(f"its config would import and run {name}; {remedy}")
        return stock(base, name)

    module.Registrable.resolve_class_name = classmethod(resolve_class_name)


@after_import("allennlp.common.from_params")
def _guard_arguments(module: Any) -> None:
    stock = module.create_kwargs

    @functools.wraps(stock)
    def create_kwargs(constructor: Any, cls: type, params: Any, /, **extras: Any) -> Any:
        if cls.__module__.startswith("allennlp.") and _asks_for_code(params.params):
            refuse_from_archive("its config gives transformers an option that can run fetched code")
        return stock(constructor, cls, params, **extras)

    module.create_kwargs = create_kwargs


@after_import("allennlp.common.util")
def _guard_downloads(module: Any) -> None:
    def spacy_download(name: str) -> None:
        from spacy.cli.download import download

        refuse_from_archive(f"its config would install the spaCy package {name}; do so yourself")
        download(name)

    module.spacy_download = spacy_download

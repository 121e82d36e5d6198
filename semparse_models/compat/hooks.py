"""An import hook that replaces a module, or runs code before or after it loads."""

import ast
import sys
from collections import defaultdict
from collections.abc import Callable, Sequence
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, SourceFileLoader
from types import ModuleType
from typing import Any

from overrides import overrides

Repair = Callable[[Any], None]

_before: dict[str, list[Repair]] = defaultdict(list)
_after: dict[str, list[Repair]] = defaultdict(list)
_rewrites: dict[str, Callable[[Any, ast.Module], None]] = {}
_unavailable: dict[str, str] = {}


def before_import(name: str) -> Callable[[Repair], None]:
    """Decorates a function that gets the named module before its code has run."""
    return _before[name].append


def after_import(name: str) -> Callable[[Repair], None]:
    """Decorates a function that gets the named module before any importer does."""
    return _after[name].append


def rewrite(name: str, edit: Callable[[Any, ast.Module], None]) -> None:
    """`edit` gets the named module, and may change its source before that runs."""
    _rewrites[name] = edit


def leave_out(name: str, reason: str) -> None:
    """Replaces a module by one whose every name can be imported, and fails when called."""
    _unavailable[name] = reason


class _RepairingLoader(SourceFileLoader):
    @overrides
    def exec_module(self, module: ModuleType) -> None:
        for repair in _before[self.name]:
            repair(module)
        if self.name in _rewrites:
            _rewrites[self.name](module, source := ast.parse(self.get_data(self.path)))
            exec(compile(source, self.path, "exec"), vars(module))
        else:
            super().exec_module(module)
        for repair in _after[self.name]:
            repair(module)


class _PlaceholderLoader(Loader):
    def exec_module(self, module: ModuleType) -> None:
        def placeholder(name: str) -> type:
            if name.startswith("__"):
                raise AttributeError(name)

            def refuse(*args: object, **kwargs: object) -> None:
                reason = _unavailable[module.__name__]
                raise NotImplementedError(f"{name} is not part of this AllenNLP: {reason}")

            return type(name, (), {"__init__": refuse})

        vars(module)["__getattr__"] = placeholder


class _Finder(MetaPathFinder):
    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if fullname in _unavailable:
            return ModuleSpec(fullname, _PlaceholderLoader())
        if all(fullname not in own for own in (_before, _after, _rewrites)):
            return None
        others = (
            finder.find_spec(fullname, path) for finder in sys.meta_path if finder is not self
        )
        spec = next(filter(None, others), None)
        if spec is not None and spec.origin is not None:
            spec.loader = _RepairingLoader(fullname, spec.origin)
        return spec


def install() -> None:
    sys.meta_path.insert(0, _Finder())

"""Loads an archive with only the few modules of AllenNLP that ours need.

AllenNLP's packages import all their modules, and through them NLTK, scikit-learn and transformers.
"""

import ast
import sys
from collections.abc import Callable
from functools import partial
from importlib import import_module
from itertools import chain
from typing import Any, TypeVar

from semparse_models.compat.hooks import rewrite

Loaded = TypeVar("Loaded")

_PACKAGES = (
    "data",
    "data.fields",
    "data.dataset_readers",
    "data.data_loaders",
    "models",
    "predictors",
)
_READER = "allennlp.data.dataset_readers.multitask"


def _on_demand(module: Any, source: ast.Module) -> None:
    """Each name that the package would import is imported when it is first asked for."""
    imports = [node for node in source.body if isinstance(node, ast.ImportFrom)]
    homes = {alias.name: str(node.module) for node in imports for alias in node.names}
    source.body = [node for node in source.body if node not in imports]

    def find(name: str) -> Any:
        if name not in homes:
            raise AttributeError(name)
        return getattr(import_module(homes[name]), name)

    module.__getattr__ = find


def _without(library: str, module: Any, source: ast.Module) -> None:
    """For a module that takes only annotations from the library."""
    for node in [own for own in source.body if getattr(own, "module", None) == library]:
        vars(module).update((alias.name, Any) for alias in getattr(node, "names", ()))
        source.body.remove(node)


def _without_checks(module: Any, source: ast.Module) -> None:
    source.body = [node for node in source.body if not isinstance(node, ast.Try)]


def quickly(load: Callable[[], Loaded], registry: str) -> Loaded:
    """`registry` is the module that registers our classes. If more are needed, all are imported."""
    if "allennlp" in sys.modules:
        return load()
    rewrite("allennlp", _without_checks)
    rewrite("allennlp.data.vocabulary", partial(_without, "transformers"))
    for package in _PACKAGES:
        rewrite(f"allennlp.{package}", _on_demand)
    from allennlp.common import plugins
    from allennlp.common.checks import ConfigurationError

    def import_few() -> None:
        for name in chain([_READER, registry], plugins.discover_plugins()):
            import_module(name)

    import_all, plugins.import_plugins = plugins.import_plugins, import_few
    try:
        return load()
    except (ImportError, ValueError, ConfigurationError) as error:
        if isinstance(error, ValueError) and not isinstance(error.__cause__, ConfigurationError):
            raise
    finally:
        plugins.import_plugins = import_all
    return load()

"""A class is registered when its module is imported, and `defer_imports` delays that import.

So the build lists every name that AllenNLP would register, and choosing a name imports its module.
"""
# Append to: common/registrable.py

from allennlp._index import REGISTERED as _DEFERRED

_stock_list_available = Registrable.list_available.__func__
_stock_register = Registrable.register.__func__
_stock_resolve_registered = Registrable.resolve_class_name.__func__


def _deferred_names(base: type) -> dict[str, str]:
    """Maps each name under this base class to the module that registers it."""
    return _DEFERRED.get(base.__name__, {}) if base.__module__.startswith("allennlp.") else {}


def _import_if_deferred(base: type, name: str | None) -> None:
    if name in _deferred_names(base):
        importlib.import_module(_deferred_names(base)[name])


def _open_registry(base: type) -> None:
    """Creates the registry. Without one, `from_params` assumes that `base` has no subclasses."""
    if _deferred_names(base):
        Registrable._registry[base]


def _list_available(base: type) -> list[str]:
    _import_if_deferred(base, base.default_implementation)
    return list(dict.fromkeys([*_stock_list_available(base), *_deferred_names(base)]))


def _register(base: type, name: str, *args: object, **kwargs: object) -> object:
    _import_if_deferred(base, name)  # AllenNLP's class must register first, to be overridden.
    return _stock_register(base, name, *args, **kwargs)


def _resolve_registered(base: type, name: str) -> object:
    _import_if_deferred(base, name)
    return _stock_resolve_registered(base, name)


Registrable.__init_subclass__ = classmethod(_open_registry)
Registrable.list_available = classmethod(_list_available)
Registrable.register = classmethod(_register)
Registrable.resolve_class_name = classmethod(_resolve_registered)

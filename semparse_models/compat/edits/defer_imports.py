"""These packages import all their modules, and through them NLTK, scikit-learn and transformers.

Loading an archive needs few of them, so each name is imported when it is first asked for.
"""
# Replace: data/__init__.py, data/fields/__init__.py, data/dataset_readers/__init__.py,
#   data/data_loaders/__init__.py, models/__init__.py, predictors/__init__.py,
#   modules/__init__.py, modules/seq2seq_encoders/__init__.py

from importlib import import_module
from importlib.util import find_spec

from allennlp._index import EXPORTS

__all__ = list(EXPORTS[__name__])


def __getattr__(name: str) -> object:
    if name in __all__:
        return getattr(import_module(EXPORTS[__name__][name]), name)
    if name.isidentifier() and find_spec(f"{__name__}.{name}"):
        return import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

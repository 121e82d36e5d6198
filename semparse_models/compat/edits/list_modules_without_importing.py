"""`pkgutil.walk_packages` imports each package by its bare name, such as a user's own `data.py`."""
# Stand in for the import of pkgutil in: common/util.py

from pkgutil import iter_modules as _iter_modules
from types import SimpleNamespace

pkgutil = SimpleNamespace(walk_packages=_iter_modules)

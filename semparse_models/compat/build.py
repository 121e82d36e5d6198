"""Applies our edits to an unpacked copy of AllenNLP. `setup.py` runs it, with no library installed.

An edit is a Python file whose docstring gives its reason, and whose next line says where it goes:

    # Append to: common/params.py
    # Replace: data/image_loader.py, common/push_to_hf.py
    # Stand in for the import of transformers in: training/optimizers.py

Its code runs in that module's namespace, and so may use the names that the module defines.
"""

import ast
import builtins
import re
import symtable
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from pprint import pformat

EDITS = Path(__file__).with_name("edits")

_DIRECTIVE = re.compile(
    r"^# (?P<action>Append to|Replace|Stand in for the import of (?P<imported>\w+) in): "
    r"(?P<modules>.*(?:\n#  .*)*)",
    re.MULTILINE,
)
_REGISTRATION = re.compile(r'^@?(\w+)\.register\(\s*"([^"]+)"', re.MULTILINE)
#: The packages whose modules are imported only when they are needed.
_DEFERRED = ("data", "models", "modules", "predictors")


class EditError(Exception):
    """An edit does not fit the AllenNLP that it is applied to."""


def apply_edits(package: Path, edits: Path = EDITS) -> None:
    """Edits `package` in place. It is the folder `allennlp` of the unpacked wheel."""
    exports = _exports(package)  # Read first, since the edits remove these imports.
    for edit in sorted(edits.glob("*.py")):
        try:
            _apply(edit, package)
        except EditError as error:
            raise EditError(f"the edit {edit.name} does not apply: {error}") from None
    index = f"EXPORTS = {pformat(exports)}\n\nREGISTERED = {pformat(_registered(package))}\n"
    (package / "_index.py").write_text(index, "utf-8")


def _apply(edit: Path, package: Path) -> None:
    text = edit.read_text("utf-8")
    if not (directive := _DIRECTIVE.search(text)):
        raise EditError("it does not say where it goes")
    code = f"# From semparse-models' edit {edit.name}:\n{text}"
    for module in re.findall(r"[\w/]+\.py", directive["modules"]):
        if not (path := package / module).is_file():
            raise EditError(f"AllenNLP has no {module}")
        source = "" if directive["action"] == "Replace" else path.read_text("utf-8")
        if missing := _names_needed(code) - _names_defined(source):
            raise EditError(f"{module} does not define {', '.join(sorted(missing))}")
        if directive["imported"]:
            path.write_text(_with_import_replaced(source, directive["imported"], code), "utf-8")
        else:
            path.write_text(f"{source}\n\n{code}".lstrip(), "utf-8")


def _names_defined(source: str) -> set[str]:
    symbols = symtable.symtable(source, "module", "exec").get_symbols()
    return {symbol.get_name() for symbol in symbols if symbol.is_assigned() or symbol.is_imported()}


def _names_needed(code: str) -> set[str]:
    """The names that an edit takes from its module, including each `_stock_NAME = NAME`."""

    def global_names(scope: symtable.SymbolTable) -> Iterator[str]:
        for symbol in scope.get_symbols():
            if symbol.is_global() and symbol.is_referenced():
                yield symbol.get_name()
        for inner_scope in scope.get_children():
            yield from global_names(inner_scope)

    used = set(global_names(symtable.symtable(code, "edit", "exec")))
    wrapped = set(re.findall(r"^_stock_\w+ = (\w+)", code, re.MULTILINE))
    return (used - _names_defined(code) - {*dir(builtins), "__class__"}) | wrapped


def _with_import_replaced(source: str, name: str, code: str) -> str:
    """Replaces the statement that imports `name`, and nothing else, with the code."""
    lines = source.splitlines(keepends=True)
    for statement in ast.parse(source).body:
        if not isinstance(statement, ast.Import | ast.ImportFrom):
            continue
        if [alias.asname or alias.name for alias in statement.names] == [name]:
            lines[statement.lineno - 1 : statement.end_lineno] = [code]
            return "".join(lines)
    raise EditError(f"no statement imports {name} and nothing else")


def _deferred_modules(package: Path) -> Iterator[tuple[str, Path]]:
    for path in sorted(path for name in _DEFERRED for path in (package / name).rglob("*.py")):
        parts = path.relative_to(package.parent).with_suffix("").parts
        yield ".".join(parts).removesuffix(".__init__"), path


def _exports(package: Path) -> dict[str, dict[str, str]]:
    """For each deferred package, the module from which it imports each of its names."""
    return {
        module: {
            alias.name: str(statement.module)
            for statement in ast.parse(path.read_text("utf-8")).body
            if isinstance(statement, ast.ImportFrom)
            for alias in statement.names
        }
        for module, path in _deferred_modules(package)
        if path.stem == "__init__"
    }


def _registered(package: Path) -> dict[str, dict[str, str]]:
    """For each registrable class, the deferred module that registers each of its names."""
    registered: dict[str, dict[str, str]] = defaultdict(dict)
    for module, path in _deferred_modules(package):
        for base, name in _REGISTRATION.findall(path.read_text("utf-8")):
            registered[base][name] = module
    return dict(registered)

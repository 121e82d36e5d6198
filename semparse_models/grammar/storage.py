"""Grammars in one safetensors file: arrays, and the names as JSON in its header."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from semparse_models.errors import InputError
from semparse_models.files import atomic_write_path
from semparse_models.grammar.grammar import Grammar
from semparse_models.grammar.lexicon import Lexicon
from semparse_models.grammar.rules import NONE, Rules

_KINDS = {"binary": 3, "unary": 2, "words": 1}


def save_grammars(grammars: Sequence[Grammar], path: Path) -> None:
    arrays: dict[str, Any] = {}
    names = []
    for number, grammar in enumerate(grammars):
        lexicon = grammar.lexicon
        grammar_arrays: dict[str, Any] = {"sizes": grammar.sizes, "ancestors": grammar.ancestors}
        grammar_arrays["rows"] = lexicon.rows
        for kind, rules in zip(_KINDS, grammar.tables, strict=True):
            grammar_arrays |= {f"{kind}.symbols": rules.symbols, f"{kind}.weights": rules.weights}
        arrays |= {
            f"{number}.{key}": np.ascontiguousarray(array) for key, array in grammar_arrays.items()
        }
        names.append(
            {"symbols": grammar.symbols, "words": lexicon.words, "signatures": lexicon.signatures}
        )
    with atomic_write_path(path) as temporary:
        save_file(arrays, temporary, {"grammars": json.dumps(names)})


def load_grammars(path: Path) -> list[Grammar]:
    try:
        with safe_open(path, "numpy") as stored:
            names = json.loads(stored.metadata()["grammars"])
            return [
                _grammar(stored, number, grammar_names)
                for number, grammar_names in enumerate(names)
            ]
    except (SafetensorError, ValueError, LookupError, TypeError) as error:
        raise InputError(f"not a whole file of grammars ({error})", path.name) from None


def _grammar(stored: Any, number: int, names: dict[str, list[str]]) -> Grammar:
    def array(key: str) -> Any:
        return stored.get_tensor(f"{number}.{key}")

    sizes, tables = array("sizes"), []
    for kind, count in _KINDS.items():
        rules = Rules(sizes, array(f"{kind}.symbols"), array(f"{kind}.weights"))
        # The kernels check no bounds, so the arrays must be checked here.
        is_whole = len(rules.weights) == rules.offsets[-1] and len(sizes) == len(names["symbols"])
        if not (
            is_whole and sizes.min() > 0 and ((rules.symbols > NONE).sum(axis=1) == count).all()
        ):
            raise ValueError(f"the arrays of {kind} rules disagree")
        tables.append(rules)
    lexicon = Lexicon(names["words"], names["signatures"], array("rows"), tables[2])
    return Grammar(names["symbols"], tables[0], tables[1], lexicon, array("ancestors"))

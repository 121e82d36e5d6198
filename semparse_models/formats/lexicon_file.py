"""The file of `--lexicon`: a JSON object from lexical units to lists of frames."""

import json
from pathlib import Path
from typing import Any

from semparse_models.errors import InputError, located
from semparse_models.files import read_lines

_EXAMPLE = '{"acquire.v": ["Commerce_buy"], "battery.n": []}'
#: FrameNet's parts of speech.
_SUFFIXES = (
    *("v", "n", "a", "adv", "prep", "num", "art", "c", "scon", "intj", "idio", "pron", "avp"),
)


def checked_lexicon(value: Any) -> dict[str, list[str]]:
    if not isinstance(value, dict):
        raise InputError(f"a lexicon is a JSON object such as {_EXAMPLE}")
    for unit, frames in value.items():
        if not isinstance(frames, list | tuple) or not all(
            isinstance(name, str) for name in frames
        ):
            raise InputError(f"{unit!r} needs a list of frames, as in {_EXAMPLE}")
        lemma, _, suffix = str(unit).rpartition(".")
        if not str(unit).strip(". ") or (lemma and suffix not in _SUFFIXES):
            remedy = "write a word, or a word with .v, .n, .a or .adv for its part of speech"
            raise InputError(f"{unit!r} is no lexical unit; {remedy}")
    return {str(unit): list(dict.fromkeys(frames)) for unit, frames in value.items()}


def _refusing_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    keys = [key for key, _ in pairs]
    if len(set(keys)) < len(keys):
        repeated = next(key for key in keys if keys.count(key) > 1)
        raise InputError(f"{repeated!r} is there twice; give it one list of frames")
    return dict(pairs)


def read_lexicon(path: Path) -> dict[str, list[str]]:
    text = "\n".join(line for _, line in read_lines(path))
    with located(path):
        try:
            return checked_lexicon(json.loads(text, object_pairs_hook=_refusing_repeats))
        except json.JSONDecodeError as error:
            problem = f"not JSON ({error.msg}); a lexicon looks like {_EXAMPLE}"
            raise InputError(problem, path, error.lineno) from None
        except RecursionError:
            raise InputError("the JSON is nested too deeply") from None

"""One JSON value to and from its text."""

import json
import math
import re
from typing import Any

from semparse_models.errors import InputError

_MAX_DEPTH = 900
# Line breaks to some readers, and halves of characters, which UTF-8 cannot hold.
_MUST_ESCAPE = re.compile("[\x85\u2028\u2029\ud800-\udfff]")


def _check_depth(value: Any, line: str) -> None:
    """Refuses a value nested so deeply that Python, having just read it, could not write it."""
    level = [value] if line.count("[") + line.count("{") > _MAX_DEPTH else []
    for _ in range(_MAX_DEPTH):
        groups = (nested.values() if isinstance(nested, dict) else nested for nested in level)
        level = [item for group in groups for item in group if isinstance(item, dict | list)]
        if not level:
            return
    raise RecursionError


def loads(line: str, remedy: str = "put one object on each line") -> Any:
    def refuse(constant: str) -> None:
        raise InputError(f"not JSON: {constant} is no JSON value; write null in its place")

    def finite(number: str) -> float:
        if math.isinf(value := float(number)):
            raise InputError(f"the number {number[:40]} is too large")
        return value

    try:
        value = json.loads(line.removeprefix("\ufeff"), parse_constant=refuse, parse_float=finite)
        _check_depth(value, line)
        return value
    except json.JSONDecodeError as error:
        problem = f"not JSON ({error.msg} at column {error.colno}); {remedy}"
        raise InputError(problem, line=error.lineno if "\n" in line.strip() else None) from None
    except InputError:
        raise
    except (RecursionError, ValueError):
        raise InputError("the JSON is nested too deeply, or has too long a number") from None


def dumps(value: Any) -> str:
    line = json.dumps(value, ensure_ascii=False)
    return _MUST_ESCAPE.sub(lambda match: f"\\u{ord(match[0]):04x}", line) + "\n"

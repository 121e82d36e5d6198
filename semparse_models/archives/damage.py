"""One message for a fault in an archive's own files."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from semparse_models.errors import InputError


def damaged(reason: object) -> InputError:
    return InputError(f"it is damaged ({' '.join(str(reason).split())[:300]})")


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Blames the named file for any error of malformed data.

    The block must do nothing but read that file, or a fault of the program would be blamed on it.
    """
    try:
        yield
    except InputError:
        raise
    except (FileNotFoundError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise damaged(f"{name}: {type(error).__name__}: {error}") from error


def read_json(path: Path) -> dict[str, Any]:
    if not path.is_file():
        raise damaged(f"it lacks {path.name}")
    with reading(path.name):
        return dict(json.loads(path.read_bytes()))

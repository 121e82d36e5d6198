"""The predictor's answer."""

from collections.abc import Mapping
from typing import Any

from semparse_models.drawing import page
from semparse_models.formats import jsonl


class Analysis(dict[str, Any]):
    """A JSON object that a notebook shows as a drawing. A copy or a pickle is a plain one."""

    definitions: Mapping[str, str] = {}

    def _repr_html_(self) -> str:
        return page.style() + page.draw(jsonl.from_json(dict(self)), self.definitions)

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)

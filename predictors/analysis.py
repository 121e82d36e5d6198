"""The predictor's answer."""

from typing import Any

from semparse_models.drawing import page
from semparse_models.drawing.glossary import Glossary
from semparse_models.formats import jsonl


class Analysis(dict[str, Any]):
    """A JSON object that a notebook shows as a drawing. A copy or a pickle is a plain one."""

    glossary = Glossary()

    def _repr_html_(self) -> str:
        return page.for_notebook(jsonl.from_json(dict(self)), self.glossary)

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)

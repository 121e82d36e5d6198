"""The data and the output files, from the forms in which AllenNLP's `evaluate` takes them."""

import json
import os
from pathlib import Path
from typing import Any, NamedTuple

from semparse_models.errors import InputError
from semparse_models.formats.source import Source


class Dataset(NamedTuple):
    """What is scored as one. `data` is a path, or maps the names of readers to paths."""

    data: Any
    #: It goes before the name of each metric, if there are several datasets.
    prefix: str
    metrics_file: str | None
    predictions_file: str | None

    def files_read(self) -> list[str | Path]:
        if isinstance(self.data, dict):
            return [Source.parse(path).path for path in self.data.values() if isinstance(path, str)]
        # It may have a selector, or be anything that a plugin's reader takes.
        return [str(self.data), str(self.data).rpartition("#")[0]]


def _split(data: str) -> list[Any]:
    if os.path.exists(data):
        return [data]
    if not data.lstrip().startswith(("{", "[", '"')):
        return data.split(",")
    try:
        return list(json.loads(f"[{data}]"))
    except ValueError:
        example = """'{"dm": "dev.sdp"}'"""
        raise InputError(f"this is not JSON; quote it as in {example}", data) from None


def _output_files(given: str | None, inputs: list[Any], automatic_suffix: str | None) -> list[Any]:
    """One for each input. With an `automatic_suffix`, each is named after its input."""
    if given is None:
        return [None] * len(inputs)
    if automatic_suffix and all(isinstance(each, str) for each in inputs):
        return [str(Path(each).with_suffix(automatic_suffix)) for each in inputs]
    files = given.split(",")
    if len(files) != len(inputs):
        problem = f"this names {len(files)} files, and the data has {len(inputs)} parts"
        raise InputError(f"{problem}; give one file for each, with commas between", given)
    return files


def datasets_of(
    data: str, metrics_files: str | None, predictions_files: str | None, auto_names: str
) -> list[Dataset]:
    """The first three arguments are lists with commas."""
    inputs = _split(data)
    prefixes = [
        f"{Path(each).stem if isinstance(each, str) else index}_" if len(inputs) > 1 else ""
        for index, each in enumerate(inputs)
    ]
    if len(set(prefixes)) < len(prefixes):
        prefixes = [f"{index}_" for index in range(len(inputs))]
    metrics_suffix = ".outputs" if auto_names in ("METRICS", "ALL") else None
    predictions_suffix = ".preds" if auto_names in ("PREDS", "ALL") else None
    metrics = _output_files(metrics_files, inputs, metrics_suffix)
    predictions = _output_files(predictions_files, inputs, predictions_suffix)
    return list(map(Dataset, inputs, prefixes, metrics, predictions))

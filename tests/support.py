"""What tests in several folders share."""

import io
import json
import os
import re
import tarfile
from pathlib import Path

import pytest

from predictors.files.writers import WRITERS
from semparse_models.formats.codecs import READERS
from semparse_models.formats.source import Report, Source

ROOT = Path(__file__).parent.parent
CONFIGS = ROOT / "training_configs"
SAMPLE = CONFIGS / "sample"


def read(location, format_name, report=None):
    return list(READERS[format_name](Source.parse(location), report or Report()))


def sentences(location, format_name, report=None):
    return [s for document in read(location, format_name, report) for s in document.sentences]


def written(documents, format_name):
    stream = io.StringIO()
    WRITERS[format_name](documents, stream)
    return stream.getvalue()


def save(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return path


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def archived(archive, name):
    with tarfile.open(archive) as tar:
        return tar.extractfile(name).read()


def examples(page, language):
    return re.findall(f"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)


def _approximate(value, key=None):
    if isinstance(value, dict):
        return {name: _approximate(item, name) for name, item in value.items()}
    if isinstance(value, list):
        return [_approximate(item, key) for item in value]
    # A factuality is rounded to hundredths, so the least difference between two is 0.01.
    tolerance = 0.011 if key == "factuality" else 2e-3
    return pytest.approx(value, abs=tolerance) if isinstance(value, float) else value


def assert_same(found, expected):
    """Two analyses are equal, but for rounding in their confidences and factualities."""
    assert found == _approximate(json.loads(json.dumps(expected)))


def corpus(variable):
    """The path of a real corpus, without which the test is skipped."""
    if not os.environ.get(variable):
        pytest.skip(f"{variable} is not set")
    return os.environ[variable]

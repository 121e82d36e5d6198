"""What tests in several folders share."""

import io
import json
import os
from pathlib import Path

import pytest

from dataset_readers.formats.codecs import READERS, WRITERS
from dataset_readers.formats.source import Report, Source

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


def corpus(variable):
    """The path of a real corpus, without which the test is skipped."""
    if not os.environ.get(variable):
        pytest.skip(f"{variable} is not set")
    return os.environ[variable]

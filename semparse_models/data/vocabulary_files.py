"""The files in an archive's folder `vocabulary`, for code that does not import AllenNLP."""

import json
from pathlib import Path
from typing import Any

from semparse_models.archives.damage import read_json

LABELS = "labels.json"
ONTOLOGY = "ontology.json"
WORD_FEATURES = "word_features.json"


def add_to_labels_file(folder: Path, key: str, value: Any) -> None:
    """For a part whose record the archive format keeps in `labels.json`, beside the labels."""
    (folder / LABELS).write_text(json.dumps(read_json(folder / LABELS) | {key: value}))

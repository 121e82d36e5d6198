"""Pretrained word vectors as text: GloVe's, or word2vec's with its header line."""

from collections.abc import Container
from pathlib import Path

import numpy as np

from semparse_models.errors import InputError
from semparse_models.files import read_lines
from semparse_models.structures.parts import Floats
from semparse_models.text.words import composed


def read_vectors(path: Path, wanted: Container[str], first: int) -> dict[str, Floats]:
    """The vectors of the wanted words and of the file's first ones, which are its most frequent."""
    vectors: dict[str, Floats] = {}
    dimension = 0
    for number, line in read_lines(path):
        line = composed(line.rstrip())
        if not line:
            continue
        if not dimension:
            cells = line.split(" ")
            is_header = len(cells) == 2 and all(own.isdecimal() and len(own) < 10 for own in cells)
            dimension = int(cells[1]) if is_header else max(len(cells) - 1, 1)
            if is_header:
                continue
        if len(vectors) >= first and line.partition(" ")[0] not in wanted:
            continue
        word, *values = line.rsplit(" ", dimension)  # Some of GloVe's words hold spaces.
        try:
            vector = np.array(values, np.float32).reshape(dimension)
            vectors.setdefault(word, np.asarray_chkfinite(vector))
        except ValueError:
            problem = f"expected a word and {dimension} numbers with spaces between them"
            raise InputError(problem, path, number) from None
    if not vectors:
        raise InputError("the file holds no word vector", path)
    return vectors

"""Pretrained word vectors: a text file of GloVe's or word2vec's kind, or a spaCy pipeline's."""

from collections.abc import Container
from pathlib import Path

import numpy as np

from semparse_models.errors import InputError
from semparse_models.files import read_lines
from semparse_models.structures.parts import Floats
from semparse_models.text.words import composed


def read_vectors(path: Path, wanted: Container[str], first: int) -> dict[str, Floats]:
    """The vectors of the wanted words and of the `first` ones listed, which are the commonest."""
    read = _read_spacy_pipeline if path.is_dir() else _read_text
    vectors = read(path, wanted, first)
    if not vectors:
        raise InputError("there is no word vector here", path)
    return vectors


def _read_spacy_pipeline(folder: Path, wanted: Container[str], first: int) -> dict[str, Floats]:
    from spacy.vocab import Vocab

    if not (folder / "vocab/vectors").is_file():
        problem = "a folder of word vectors must be a spaCy pipeline's, which has vocab/vectors"
        raise InputError(problem, folder)
    vocab = Vocab().from_disk(folder / "vocab")
    vectors: dict[str, Floats] = {}
    for key, row in vocab.vectors.key2row.items():
        word = composed(vocab.strings[key])
        if len(vectors) < first or word in wanted:
            vectors.setdefault(word, vocab.vectors.data[row].copy())
    return vectors


def _read_text(path: Path, wanted: Container[str], first: int) -> dict[str, Floats]:
    vectors: dict[str, Floats] = {}
    dimension = 0
    for number, line in read_lines(path):
        line = composed(line.rstrip())
        if not line:
            continue
        if not dimension:
            cells = line.split(" ")
            is_header = len(cells) == 2 and all(
                cell.isdecimal() and len(cell) < 10 for cell in cells
            )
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
    return vectors

"""Each part of a model reads its own files from an archive, and writes them again."""

import tarfile

import pytest
from allennlp.models import load_archive

from semparse_models.archives.writing import write_archive
from semparse_models.structures import Sentence
from tests.support import ROOT

RELEASE = ROOT / "tests/released/7fe68e1"


def names_in(archive):
    with tarfile.open(archive) as tar:
        return sorted(tar.getnames())


@pytest.mark.parametrize("name", ["plain", "shrunk", "pruned", "fine_tuned", "ensemble", "grammar"])
def test_a_loaded_model_writes_the_files_that_it_came_with(name, tmp_path, monkeypatch):
    monkeypatch.setenv("SEMPARSE_ENCODER", str(RELEASE / "encoder"))
    source, copy = RELEASE / f"{name}.tar.gz", tmp_path / "copy.tar.gz"
    opened = load_archive(source)
    write_archive(opened.model, opened.config.as_dict(quiet=True), copy)
    assert names_in(copy) == names_in(source)
    sentences = [Sentence.from_words(["Kim", "sold", "the", "boat", "."])]
    expected = opened.model.eval().parse(sentences)
    assert load_archive(copy).model.eval().parse(sentences) == expected

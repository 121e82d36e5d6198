"""AllenNLP is repaired when the package is built, so that importing it changes nothing global."""

import subprocess
import sys

import pytest

from semparse_models.compat.build import EditError, apply_edits
from tests.support import ROOT, save

UNCHANGED_BY_IMPORTS = """
import os, sys
import numba, spacy, torch

def state():
    return list(sys.meta_path), list(sys.path_hooks), dict(os.environ), torch.load, torch.save

before = state()
import predictors, predictors.spacy_component
assert state() == before

import cached_path, transformers  # AllenNLP needs these two, which install hooks of their own.
before = state()
import dataset_readers, semparse_models.tasks
assert state() == before
"""


def edited(folder, edit):
    module = save(folder / "allennlp/common/util.py", "import old\n\ndef double(x): return 2 * x\n")
    save(folder / "edits/an_edit.py", edit)
    apply_edits(folder / "allennlp", folder / "edits")
    return module.read_text()


def test_an_edit_runs_in_the_namespace_of_its_module(tmp_path):
    edit = "# Stand in for the import of old in: common/util.py\nold = lambda: double(21)\n"
    exec(edited(tmp_path, edit), names := {})
    assert names["old"]() == 42


@pytest.mark.parametrize(
    ("edit", "reason"),
    [
        ("x = 1", "does not say where"),
        ("# Append to: common/gone.py\nx = 1", "has no common/gone.py"),
        ("# Append to: common/util.py\nx = triple(1)", "does not define triple"),
        ("# Append to: common/util.py\n_stock_a = a\ndef a(): pass", "does not define a"),
        ("# Stand in for the import of new in: common/util.py\nnew = 1", "no statement imports"),
    ],
)
def test_an_edit_that_does_not_apply_fails_the_build(tmp_path, edit, reason):
    with pytest.raises(EditError, match=f"an_edit.py does not apply: .*{reason}"):
        edited(tmp_path, edit)


def test_importing_our_packages_changes_nothing_global():
    program = [sys.executable, "-c", UNCHANGED_BY_IMPORTS]
    result = subprocess.run(program, capture_output=True, text=True, cwd=ROOT)
    assert result.returncode == 0, result.stderr

"""Compiled code is reused wherever it can be kept, and never after its source has changed."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.support import ROOT, save

KERNEL = """
from numba import njit
from semparse_models.inference.constants import ANSWER
from semparse_models.kernel_cache import cached

@cached(njit)
def answer():
    return ANSWER
"""
PROGRAM = """
from semparse_models.inference.kernel import answer
from semparse_models.kernel_cache import is_compiled
print(is_compiled(answer), answer(), len(answer.stats.cache_hits))
"""


@pytest.fixture
def package(tmp_path):
    folder = tmp_path / "semparse_models"
    save(folder / "__init__.py", "")
    save(folder / "inference/kernel.py", KERNEL)
    save(folder / "inference/constants.py", "ANSWER = 1")
    shutil.copy(ROOT / "semparse_models/kernel_cache.py", folder)
    return folder


def run(package):
    """Whether the kernel was compiled before, its answer, and how often the cache served it."""
    env = os.environ | {"XDG_CACHE_HOME": str(package.parent / "cache"), "NUMBA_CACHE_DIR": ""}
    command = [sys.executable, "-B", "-c", PROGRAM]
    return subprocess.check_output(command, cwd=package.parent, env=env, text=True).strip()


def test_a_change_in_another_file_replaces_the_compiled_kernel(package):
    assert [run(package), run(package)] == ["False 1 0", "True 1 1"]
    save(package / "inference/constants.py", "ANSWER = 2")
    assert run(package) == "False 2 0"
    assert len(list(package.rglob("*.nbi"))) == 1


def test_a_package_that_cannot_be_written_has_its_kernels_in_the_users_cache(package):
    (package / "inference/__pycache__").touch()  # Unlike a folder's mode, this stops root too.
    assert [run(package), run(package)] == ["False 1 0", "True 1 1"]


def test_kernels_run_where_no_cache_can_be_written(package):
    (package / "inference/__pycache__").touch()
    (package.parent / "cache").touch()
    assert run(package) == "False 1 0"


def test_no_kernel_uses_numbas_own_cache():
    sources = ROOT.glob("semparse_models/**/*.py")
    users = [path.name for path in sources if "cache=True" in path.read_text("utf-8")]
    assert users == ["kernel_cache.py"]

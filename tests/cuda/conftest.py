import shutil
import sys

import pytest

from semparse_models.errors import InputError
from semparse_models.grammar.cuda.device import open_cupy
from tests.cuda.host import HostCupy


@pytest.fixture
def host(monkeypatch):
    if not shutil.which("g++"):
        pytest.skip("g++ is not installed")
    monkeypatch.setitem(sys.modules, "cupy", cupy := HostCupy())
    return cupy


@pytest.fixture
def gpu(request):
    try:
        return open_cupy()
    except InputError as error:
        (pytest.fail if request.config.getoption("--gpu") else pytest.skip)(str(error))


@pytest.fixture(params=["host", "gpu"])
def cupy(request):
    return request.getfixturevalue(request.param)

"""Builds semparse-models with AllenNLP 2.10.1 inside it.

AllenNLP pins torch below 1.13, and pip cannot override a dependency's pins. So its published wheel
is unpacked here and shipped with one line added: an import of `semparse_models.compat`.
"""

import hashlib
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from setuptools import find_namespace_packages, find_packages, setup

ALLENNLP = "allennlp==2.10.1"
ALLENNLP_SHA256 = "d840f2cb285ded77f48fbe5c8f52fe955dc48d4462cae2baf4668eca10dd42fb"
UNPACKED = Path("build/unpacked")


def unpack_allennlp() -> None:
    UNPACKED.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=UNPACKED.parent) as folder:
        download = ["download", "--quiet", "--no-deps", "--only-binary=:all:", "--dest", folder]
        subprocess.run([sys.executable, "-m", "pip", *download, ALLENNLP], check=True)
        (wheel,) = Path(folder).glob("*.whl")
        if hashlib.sha256(wheel.read_bytes()).hexdigest() != ALLENNLP_SHA256:
            sys.exit(f"{wheel.name} is not the published AllenNLP wheel: its SHA-256 differs")
        staged = Path(folder, "staged")
        with zipfile.ZipFile(wheel) as archive:
            archive.extractall(staged)
        (licence,) = staged.glob("*.dist-info/LICENSE")
        licence.rename(staged / "allennlp/LICENSE")
        init = staged / "allennlp/__init__.py"
        init.write_bytes(b"import semparse_models.compat  # noqa\n" + init.read_bytes())
        staged.rename(UNPACKED)


if not UNPACKED.exists():
    unpack_allennlp()

setup(
    packages=[
        *find_packages(include=["semparse_models*", "dataset_readers*", "predictors*"]),
        *find_namespace_packages(include=["training_configs*"], exclude=["*__pycache__"]),
        *find_namespace_packages(str(UNPACKED), include=["allennlp*"], exclude=["*-*", "*__"]),
    ],
    package_dir={"allennlp": (UNPACKED / "allennlp").as_posix()},
    package_data={
        "allennlp": ["LICENSE"],
        "semparse_models": ["english.tar.gz"],
        "": [
            "py.typed",
            "*sonnet",
            "*.cu",
            "*.css",
            "*.html",
            "*.xml",
            "*.sdp",
            "*.mrg",
            "*.gold_conll",
            "*.json*",
            "*.txt",
            "*.md",
        ],
    },
)

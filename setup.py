"""Builds semparse-models with AllenNLP 2.10.1 inside it.

AllenNLP pins torch below 1.13, and pip cannot override a dependency's pins. So its published wheel
is unpacked here, repaired by the edits in semparse_models/compat, and shipped with our packages.
"""

import hashlib
import runpy
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

from setuptools import find_namespace_packages, find_packages, setup

ALLENNLP = "allennlp==2.10.1"
ALLENNLP_SHA256 = "d840f2cb285ded77f48fbe5c8f52fe955dc48d4462cae2baf4668eca10dd42fb"
WHEEL = Path("build/allennlp-2.10.1-py3-none-any.whl")
UNPACKED = Path("build/unpacked")
OUR_PACKAGES = ["semparse_*", "predictors*", "dataset_readers*"]


def download_allennlp() -> None:
    if not WHEEL.exists():
        options = ["--quiet", "--no-deps", "--only-binary=:all:", "--dest", str(WHEEL.parent)]
        subprocess.run([sys.executable, "-m", "pip", "download", *options, ALLENNLP], check=True)
    if hashlib.sha256(WHEEL.read_bytes()).hexdigest() != ALLENNLP_SHA256:
        sys.exit(f"{WHEEL} is not the published AllenNLP wheel: its SHA-256 differs")


def unpack_and_repair_allennlp() -> None:
    shutil.rmtree(UNPACKED, ignore_errors=True)
    with zipfile.ZipFile(WHEEL) as archive:
        archive.extractall(UNPACKED)
    (licence,) = UNPACKED.glob("*.dist-info/LICENSE")
    licence.rename(UNPACKED / "allennlp/LICENSE")
    runpy.run_path("semparse_models/compat/build.py")["apply_edits"](UNPACKED / "allennlp")


download_allennlp()
unpack_and_repair_allennlp()

setup(
    packages=[
        *find_packages(include=OUR_PACKAGES),
        *find_namespace_packages(include=["training_configs*"], exclude=["*__pycache__"]),
        *find_namespace_packages(str(UNPACKED), include=["allennlp*"], exclude=["*-*", "*__"]),
    ],
    package_dir={"allennlp": (UNPACKED / "allennlp").as_posix()},
    package_data={
        "allennlp": ["LICENSE"],
        "semparse_models": ["english.tar.gz", "english-large.tar.gz"],
        "semparse_models.compat": ["edits/*.py"],
        "semparse_experiments.corpora": [
            "*/README.md",
            "status_labels/*.md",
            "*/*/*.txt",
            "*/*/*.tsv",
        ],
        "": [
            "py.typed",
            "*sonnet",
            "Makefile",
            "*.cu",
            "*.conllu",
            "*.iob2",
            "*.css",
            "*.html",
            "*.js",
            "*.xml",
            "*.sdp",
            "*.mrg",
            "*.gold_conll",
            "*.marked",
            "*.json*",
            "*.txt",
            "*.md",
        ],
    },
)

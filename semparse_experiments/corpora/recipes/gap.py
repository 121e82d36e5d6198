"""GAP, in which each pronoun has two names that it may refer to."""

from pathlib import Path

from semparse_experiments.corpora.corpus import Corpus
from semparse_experiments.corpora.sources import github

_FILES = ["gap-development.tsv", "gap-validation.tsv", "gap-test.tsv"]


def _make(output: Path, gap: Path) -> None:
    for name in _FILES:
        (gap / name).rename(output / name.removeprefix("gap-"))


GAP = Corpus(
    name="gap",
    summary="Ambiguous pronouns in Wikipedia's text, balanced by gender",
    licence="Google, Apache 2.0",
    folder="gap",
    sources=(
        github(
            "google-research-datasets/gap-coreference",
            "83135f26025cdd705c04f77e940d0c9201116b80",
            _FILES,
            sha256="569caabf31c57ec197ab9f14f7031d1fe35d04ea4d17741e338e08b1009069a6",
        ),
    ),
    make=_make,
)

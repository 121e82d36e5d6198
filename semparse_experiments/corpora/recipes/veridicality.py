"""MegaVeridicality, which rates whether the complement of a verb happened."""

from pathlib import Path

from semparse_experiments.corpora.corpus import Corpus
from semparse_experiments.corpora.sources import github

_RATINGS = "projects/mega-veridicality/mega-veridicality-v2.1/mega-veridicality-v2.1-normalized.tsv"


def _make(output: Path, site: Path) -> None:
    (site / _RATINGS).rename(output / "normalized.tsv")


VERIDICALITY = Corpus(
    name="veridicality",
    summary="MegaVeridicality 2.1: for each verb, whether its complement happened",
    licence="White and Rawlins, CC BY-SA 4.0",
    folder="veridicality",
    sources=(
        github(
            "MegaAttitude/megaattitude.github.io",
            "d4f8450b07a056f30a794b03be840259c5aba031",
            [_RATINGS],
            sha256="a21206aa621a3a3fe9ac3fcf5b5e65e31ede526c8c5e1f1cf32ab3d28330b5d7",
        ),
    ),
    make=_make,
)

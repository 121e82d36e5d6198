"""QANom, which says whether a noun names an event."""

from pathlib import Path
from zipfile import ZipFile

from semparse_experiments.corpora.corpus import SPLITS, Corpus
from semparse_experiments.corpora.sources import github

_ARCHIVE = "qanom_dataset.zip"


def _make(output: Path, qanom: Path) -> None:
    with ZipFile(qanom / _ARCHIVE) as archive:
        for split in SPLITS:
            (output / f"{split}.csv").write_bytes(archive.read(f"annot.{split}.csv"))


QANOM = Corpus(
    name="qanom",
    summary="Whether each noun names an event, and its arguments if it does",
    licence="Klein et al. (2020), MIT",
    folder="qanom",
    sources=(
        github(
            "kleinay/QANom",
            "2bce70e8a39b40157ba97f38e1a8ae7619b30162",
            [_ARCHIVE],
            sha256="580551d21fec69a004d2a415f3dec4acbc89e32544e0fe739b5b3b4e854cc772",
        ),
    ),
    make=_make,
)

"""The trees of the CRAFT corpus, in its own splits."""

from pathlib import Path

from semparse_experiments.corpora.corpus import SPLITS, Corpus, train_and_dev
from semparse_experiments.corpora.sources import github
from semparse_experiments.corpora.treebanks import join_trees

_TREES = "structural-annotation/treebank/penn"


def _make(output: Path, craft: Path) -> None:
    for split in SPLITS:
        articles = (craft / f"articles/ids/craft-ids-{split}.txt").read_text("utf-8").split()
        join_trees((craft / _TREES / f"{name}.tree" for name in articles), output / f"{split}.mrg")


CRAFT = Corpus(
    name="craft",
    summary="Phrase-structure trees of biomedical articles",
    licence="The CRAFT project at the University of Colorado, CC BY 3.0",
    folder="craft",
    sources=(
        github(
            "UCDenver-ccp/CRAFT",
            "2abe82b8bb8089448b84937d5f61d8c218011322",
            ["articles/ids/craft-ids-*.txt", f"{_TREES}/*.tree"],
            sha256="a13bcc331f32622499afab98f7e7d47cf0ad8ee7d5dee13eda55421a25073ca2",
        ),
    ),
    make=_make,
    variables=train_and_dev("TREEBANK", "mrg"),
)

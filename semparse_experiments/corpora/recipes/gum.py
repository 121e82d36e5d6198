"""The genres of GUM whose texts allow commercial use, as trees and as CoNLL-U."""

import re
from pathlib import Path

from semparse_experiments.corpora.corpus import SPLITS, Corpus
from semparse_experiments.corpora.sources import github
from semparse_experiments.corpora.treebanks import join_conllu, join_trees

_GENRES = ("academic", "bio", "court", "interview", "news", "voyage")


def _make(output: Path, gum: Path) -> None:
    for section in (gum / "splits.md").read_text("utf-8").split("\n## "):
        if (split := section.split()[0]) in SPLITS:
            names = re.findall(rf"GUM_(?:{'|'.join(_GENRES)})_\w+", section)
            join_trees((gum / f"const/{name}.ptb" for name in names), output / f"{split}.mrg")
            join_conllu((gum / f"dep/{name}.conllu" for name in names), output / f"{split}.conllu")


GUM = Corpus(
    name="gum",
    summary="GUM's openly licensed genres: a parser's trees, and CoNLL-U with coreference",
    licence="Georgetown University, CC BY 4.0; the texts are CC BY and CC BY-SA",
    folder="gum",
    sources=(
        github(
            "amir-zeldes/gum",
            "72ce5ac14978a324c2fd18d49484e65292cbe316",
            ["splits.md", *(f"{kind}/GUM_{g}_*" for kind in ("const", "dep") for g in _GENRES)],
            sha256="417de7dec0420037669d446841acbfb837e712e6633d6b7892285ea3977390db",
        ),
    ),
    make=_make,
)

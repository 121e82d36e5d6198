"""LitBank's annotated excerpts of novels, and the whole novels of its training split."""

from functools import partial
from pathlib import Path

from semparse_experiments.corpora.corpus import SPLITS, Corpus, write_lines
from semparse_experiments.corpora.sources import github, relative_paths

_FOLD = "data/litbank_tenfold_splits/0"
_litbank = partial(github, "dbamman/litbank", "3e50db0ffc033d7ccbb94f4d88f6b99210328ed8")


def _make_litbank(output: Path, litbank: Path, splits: Path) -> None:
    """The test excerpts go under `test/`, where reading a whole folder will not find them."""
    for split in SPLITS:
        files = (splits / _FOLD / f"{split}.ids").read_text("utf-8").split()
        write_lines(output / f"{split}.ids", (name.removesuffix(".tsv") for name in files))
    held_out = (output / "test.ids").read_text("utf-8").split()
    for path in relative_paths(litbank):
        destination = output / "test" / path if Path(path).stem in held_out else output / path
        destination.parent.mkdir(parents=True, exist_ok=True)
        (litbank / path).rename(destination)


def _make_novels(output: Path, books: Path, excerpts: Path) -> None:
    for excerpt in (excerpts / "train.ids").read_text("utf-8").split():
        name = excerpt.removesuffix("_brat") + ".txt"
        (books / "original" / name).rename(output / name)


LITBANK = Corpus(
    name="litbank",
    summary="Excerpts of novels, with coreference, speakers and events",
    licence="Bamman and others, CC BY 4.0",
    folder="litbank",
    sources=(
        _litbank(
            ["coref/conll/*", "coref/tsv/*", "events/tsv/*", "quotations/tsv/*"],
            sha256="8eb25709c838d3b0d8729baa544dfe02d66a2bab9f83ffc4ceac038cb8a3ab92",
        ),
        github(
            "dbamman/lrec2020-coref",
            "e30de53743d36d1ea2c9e7292c69477fa332713c",
            [f"{_FOLD}/{split}.ids" for split in SPLITS],
            sha256="508ad15434054e95edcfd7f3d649c63d87257874a4fae9f0d219906a2d8918be",
        ),
    ),
    make=_make_litbank,
)
NOVELS = Corpus(
    name="novels",
    summary="Plain text for teaching: the whole novels of LitBank's training split",
    licence="Public domain in the United States",
    folder="novels",
    sources=(
        _litbank(
            ["original/*.txt"],
            sha256="72a6b17f0282768cb0aa98033ffd8ab2a085a2f218ace37f3ec1f0748f319b89",
        ),
    ),
    needs=(LITBANK,),
    make=_make_novels,
)

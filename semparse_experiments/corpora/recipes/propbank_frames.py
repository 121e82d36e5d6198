"""PropBank's frame files, which define its rolesets."""

from semparse_experiments.corpora.corpus import Corpus, move_contents
from semparse_experiments.corpora.sources import github

PROPBANK_FRAMES = Corpus(
    name="propbank-frames",
    summary="PropBank's rolesets, with their roles and examples",
    licence="The PropBank project at the University of Colorado, CC BY-SA 4.0",
    folder="propbank",
    sources=(
        github(
            "propbank/propbank-frames",
            "c66e0ccf28b53f00051b187db83e937b5bee2e32",
            ["frames/*"],
            sha256="964e5204591eebfe685715e42f4b193949a33702e91cce7fee4bf83773904a23",
        ),
    ),
    make=move_contents,
    variables={"PROPBANK_FRAMES": "frames"},
)

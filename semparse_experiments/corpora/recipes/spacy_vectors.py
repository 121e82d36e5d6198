"""The word vectors of spaCy's large English pipeline, without the rest of the pipeline."""

from semparse_experiments.corpora.corpus import Corpus, move_contents
from semparse_experiments.corpora.sources import PublicSource

_RELEASE = "en_core_web_lg-3.8.0"
_RELEASES = "https://github.com/explosion/spacy-models/releases/download"

SPACY_VECTORS = Corpus(
    name="spacy-vectors",
    summary="The word vectors of spaCy's en_core_web_lg 3.8.0, which include rare words",
    licence="Explosion, MIT",
    folder="lg/en_core_web_lg",
    sources=(
        PublicSource(
            "en_core_web_lg",
            f"{_RELEASES}/{_RELEASE}/{_RELEASE}-py3-none-any.whl",
            (f"{_RELEASE}/vocab/*",),
            sha256="c5a35edcc8379e0277462df471f6a11220f27ac71be08ca01ed667a7f95dae48",
        ),
    ),
    make=move_contents,
    variables={"WORD_VECTORS": _RELEASE},
)

"""The corpora that are used just as NLTK publishes them."""

from typing import Any

from semparse_experiments.corpora.corpus import Corpus, move_contents
from semparse_experiments.corpora.sources import PublicSource

_COMMIT = "5db857e6f7df11eabb5e5665836db9ec8df07e28"


def _package(path: str, sha256: str, **fields: Any) -> Corpus:
    url = f"https://raw.githubusercontent.com/nltk/nltk_data/{_COMMIT}/packages/{path}.zip"
    source = PublicSource(path.partition("/")[2], url, ("*",), sha256)
    folder = f"nltk/lib/nltk_data/{path}"
    return Corpus(folder=folder, sources=(source,), make=move_contents, **fields)


FRAMENET = _package(
    "corpora/framenet_v17",
    sha256="4904d45d100615d8e40d8e859cd5039c10da2d3961feb61d681624d39ab8170e",
    name="framenet",
    summary="FrameNet 1.7: frames, and sentences annotated with them",
    licence="The FrameNet project at ICSI, CC BY 3.0",
    variables={"FRAMENET_DIR": "."},
)
FRAMENET_15 = _package(
    "corpora/framenet_v15",
    sha256="64fc373d53d4a03073bd74c0b4d2fad281b26324b6b39914e51da62148c05333",
    name="framenet-1.5",
    summary="FrameNet 1.5, which the paper's main tables use",
    licence="The FrameNet project at ICSI",
    is_noncommercial=True,
    variables={"FRAMENET_15_DIR": "."},
)
PTB_SAMPLE = _package(
    "corpora/treebank",
    sha256="43d93b90d40fc1187d54366aebdb291aa68d6733d0ab3110a48329b3d65d9f19",
    name="ptb-sample",
    summary="NLTK's sample of the Penn Treebank",
    licence="The University of Pennsylvania and the LDC, under fair use",
    is_noncommercial=True,
    variables={"PTB_SAMPLE": "combined"},
)
WORD2VEC = _package(
    "models/word2vec_sample",
    sha256="e536fa7954f98b27e867eb86e4be7bc5a45a5e693b92b29c7e20076d9c4a4c9a",
    name="word2vec",
    summary="NLTK's sample of word2vec's vectors, for common words only",
    licence="Google's word2vec project; NLTK states no licence",
    variables={"WORD_VECTORS": "pruned.word2vec.txt"},
)
INAUGURAL = _package(
    "corpora/inaugural",
    sha256="78abf69bf0e7d6a94031c80fd795843984746add6194430e34465d3fac11bd30",
    name="inaugural",
    summary="The inaugural addresses of US presidents, as plain text",
    licence="Public domain",
)
EUROPARL = _package(
    "corpora/europarl_raw",
    sha256="825d9d2b7f64c12695e31625cfd5992291c6601ef7802c60368bba6e939faabe",
    name="europarl",
    summary="A sample of the European Parliament's debates, as plain text",
    licence="The European Parliament, collected by Koehn (2005); NLTK states no licence",
)
REUTERS = _package(
    "corpora/reuters",
    sha256="14701f0139266c554b0ffff6a3c4d39a165b260cc3a378504f6dc755d80b5684",
    name="reuters",
    summary="Financial news from Reuters-21578, as plain text",
    licence="Reuters Ltd., for research only; cite it as Reuters-21578, Distribution 1.0",
    is_noncommercial=True,
)

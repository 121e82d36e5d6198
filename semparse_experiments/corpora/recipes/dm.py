"""DM-style graphs, converted from the gold treebanks of the English Resource Grammar."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import chain, count
from pathlib import Path

from semparse_experiments.corpora.corpus import Corpus, train_and_dev
from semparse_experiments.corpora.sources import PublicSource, github
from semparse_models.files import open_for_writing
from semparse_models.formats.corpora import sdp
from semparse_models.structures import Document

#: The treebanks of each split. A sentence that occurs twice stays in the first split that has it.
OPEN_SPLITS = {
    "test.ood": ["cb", "sh-spec"],
    "test.id": ["ws213", "ws214", "ecpr", "vm32", "rondane"],
    "dev": ["ws212", "ecpa", "jhk", "jhu", "tgk", "tgu", "psk", "psu"],
    "train": [
        *(f"ws{number}" for number in range(201, 212)),
        *("ecoc", "ecos", "vm6", "vm13", "vm31", "hike", "ps", "tg", "rtc000", "rtc001"),
    ],
}
#: SemEval-2015's split of the Wall Street Journal, without sections 13 and 16.
WSJ_SPLITS = {
    "train": [f"wsj{section:02}" for section in range(20) if section not in (13, 16)],
    "dev": ["wsj20"],
    "test": ["wsj21"],
}
#: SemEval's toolkit reads only ids of eight digits that start with 2.
_FIRST_ID = 29_000_001


def _source(splits: Mapping[str, list[str]], sha256: str) -> PublicSource:
    files = [f"etc/{name}.smi" for name in ("erg", "abstract", "surface")]
    for profile in chain(*splits.values()):
        files += [f"tsdb/gold/{profile}/{name}" for name in ("relations", "parse.gz", "result.gz")]
    return github("delph-in/erg", "af1a9d13767d7730576c899c74804682879936f6", files, sha256)


def _convert(grammar: Path, splits: Mapping[str, list[str]]) -> dict[str, Iterator[Document]]:
    from semparse_experiments.corpora.erg.profiles import convert_profiles  # It needs the extra.

    graphs = convert_profiles(grammar, list(chain(*splits.values())))
    return {split: chain(*(graphs[name] for name in names)) for split, names in splits.items()}


def _make_dm(output: Path, grammar: Path) -> None:
    from semparse_experiments.corpora.erg.tokens import PUNCTUATION

    seen: set[tuple[str, ...]] = set()
    ids = count(_FIRST_ID)  # The items' own ids repeat between treebanks.

    def unseen(documents: Iterator[Document]) -> Iterator[Document]:
        for document in documents:
            words = document.sentences[0].words
            text = tuple(word.lower() for word in words if word not in PUNCTUATION)
            if text not in seen:
                seen.add(text)
                yield replace(document, id=str(next(ids)))

    for split, documents in _convert(grammar, OPEN_SPLITS).items():
        with open_for_writing(output / f"{split}.sdp") as stream:
            sdp.write(unseen(documents), stream)


def _make_wsj(output: Path, grammar: Path) -> None:
    for split, documents in _convert(grammar, WSJ_SPLITS).items():
        with open_for_writing(output / f"{split}.sdp") as stream:
            sdp.write(documents, stream)


DM = Corpus(
    name="dm",
    summary="DM-style graphs of open text, converted from the English Resource Grammar's treebanks",
    licence="DELPH-IN, MIT; some texts are Wikipedia's, CC BY-SA",
    folder="dm",
    sources=(
        _source(OPEN_SPLITS, "754922ceee4456463312b65080075934d7b9c30bb6b6886b5d15c2260b1133f2"),
    ),
    make=_make_dm,
    variables=train_and_dev("SDP", "sdp"),
    extra="delphin",
)
WSJ = Corpus(
    name="wsj",
    summary="The same conversion of the Wall Street Journal, which is the paper's text",
    licence="DELPH-IN, MIT, for the analyses; the text is the newspaper's, so for research only",
    is_noncommercial=True,
    folder="wsj",
    sources=(
        _source(WSJ_SPLITS, "c5f211df56069d372be38888031ba99032f3741706a4358f94d316b56cd90120"),
    ),
    make=_make_wsj,
    variables=train_and_dev("SDP", "sdp"),
    extra="delphin",
)

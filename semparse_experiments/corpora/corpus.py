"""The record that describes a corpus, and how it is made."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from semparse_experiments.corpora.sources import PublicSource
from semparse_models.files import open_for_writing
from semparse_models.formats import jsonl
from semparse_models.formats.source import Report, Source
from semparse_models.structures import Document

SPLITS = ("train", "dev", "test")


@dataclass(frozen=True)
class Corpus:
    """A corpus that `allennlp corpora get` can make.

    Attributes:
        name: Its name on the command line.
        summary: What it holds, in a few words.
        licence: Whom to credit, and their terms.
        folder: Where it is written, under `--into`.
        sources: The published files that it is made from.
        make: The recipe. It is called with the empty folder to fill, then a folder for each of
            `sources`, and then the finished folder of each of `needs`. It may move the sources'
            files, which are its own copies.
        variables: The environment variables that it sets, each to a path under `folder`.
        needs: The corpora that it is made from, which are made first.
        is_noncommercial: Whether its terms rule out commercial use.
        extra: The extra of ours that the recipe needs, which is named for the module it installs.
        revision: Raise it when the recipe's output changes, so that old output is not taken for it.
    """

    name: str
    summary: str
    licence: str
    folder: str
    sources: tuple[PublicSource, ...]
    make: Callable[..., object]
    variables: Mapping[str, str] = field(default_factory=dict)
    needs: tuple["Corpus", ...] = ()
    is_noncommercial: bool = False
    extra: str | None = None
    revision: int = 1

    @property
    def terms(self) -> str:
        return f"{self.licence}. NOT FOR COMMERCIAL USE" if self.is_noncommercial else self.licence


def train_and_dev(prefix: str, suffix: str) -> dict[str, str]:
    """A pair of variables such as `SDP_TRAIN` and `SDP_DEV`, for `train.sdp` and `dev.sdp`."""
    return {f"{prefix}_{split.upper()}": f"{split}.{suffix}" for split in ("train", "dev")}


def move_contents(output: Path, folder: Path) -> None:
    """The recipe of a corpus that is used as it is published."""
    for path in list(folder.iterdir()):
        path.rename(output / path.name)


def write_lines(path: Path, lines: Iterable[str]) -> None:
    with open_for_writing(path) as stream:
        stream.writelines(f"{line}\n" for line in lines)


def read_documents(
    read: Callable[[Source, Report], Iterator[Document]], path: Path | str
) -> Iterator[Document]:
    return read(Source.parse(path), Report())


def write_documents(path: Path, documents: Iterable[Document]) -> None:
    with open_for_writing(path) as stream:
        jsonl.write(documents, stream)

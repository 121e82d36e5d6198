"""Our own labels of whether events happened. Those on others' text are joined to it here.

`status_labels/README.md` has the labels' definitions and their format.
"""

import re
import shutil
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path

from semparse_experiments.corpora.corpus import Corpus, write_lines
from semparse_experiments.corpora.recipes import ewt, gum, litbank, nltk_packages
from semparse_models.formats.corpora.marked_events import COMPLETE

LABELS = Path(__file__).parents[1] / "status_labels"
_ID_AND_TEXT = re.compile(r"# sent_id = (.*)\n(?:#.*\n)*?# text = (.*)")

#: Gives a sentence's text from its id.
Texts = Callable[[str], str]


def _span(offsets: str) -> slice:
    return slice(*map(int, offsets.split("-")))


def _conllu_texts(folder: Path) -> Texts:
    files = ((folder / f"{split}.conllu").read_text("utf-8") for split in ("train", "dev"))
    return dict(pair for text in files for pair in _ID_AND_TEXT.findall(text)).__getitem__


def _litbank_texts(folder: Path) -> Texts:
    @cache
    def lines_of(book: str) -> list[str]:
        return (folder / f"coref/tsv/{book}.txt").read_text("utf-8").splitlines()

    def text_of(sentence_id: str) -> str:
        book, line = sentence_id.split(":")
        return lines_of(book)[int(line) - 1].strip()

    return text_of


def _nltk_texts(folder: Path) -> Texts:
    def text_of(sentence_id: str) -> str:
        file, offsets = sentence_id.split(":")
        return " ".join((folder / file).read_text("latin-1")[_span(offsets)].split())

    return text_of


def marked(text: str, events: Sequence[str]) -> str:
    """Each event is its word's offsets, its label and any cue's offsets, as in `8-12 N 4-7`."""
    line = text
    for event in reversed(events):
        offsets, label, *cue = event.split()
        word = _span(offsets)
        mark = "|".join([text[word], label, *(text[_span(each)] for each in cue)])
        line = f"{line[: word.start]}[{mark}]{line[word.stop :]}"
    return line


def _join(output: Path, texts_by_corpus: Mapping[str, Texts]) -> None:
    for corpus, text_of in texts_by_corpus.items():
        for path in LABELS.glob(f"*/{corpus}.tsv"):
            rows = (line.split("\t") for line in path.read_text("utf-8").splitlines())
            lines = (marked(text_of(sentence_id), events) for sentence_id, *events in rows)
            (split := output / path.parent.name).mkdir(exist_ok=True)
            write_lines(split / f"{corpus}.txt", [COMPLETE, *lines])


def _make(output: Path, web: Path, gum_folder: Path, novels: Path, speeches: Path) -> None:
    shutil.copytree(LABELS, output, ignore=shutil.ignore_patterns("*.tsv"), dirs_exist_ok=True)
    texts = {
        "ewt": _conllu_texts(web),
        "gum": _conllu_texts(gum_folder),
        "litbank": _litbank_texts(novels),
        "inaugural": _nltk_texts(speeches),
    }
    _join(output, texts)


STATUS = Corpus(
    name="status",
    summary="Whether events happened: model-written sentences, and model-labelled real ones",
    licence="Ours, on text under the licences of ewt, gum, litbank and inaugural",
    folder="status",
    sources=(),
    make=_make,
    variables={"STATUS_DIR": "."},
    needs=(ewt.EWT, gum.GUM, litbank.LITBANK, nltk_packages.INAUGURAL),
    revision=2,
)
STATUS_REUTERS = Corpus(
    name="status-reuters",
    summary="The same labels on financial news, to measure on",
    licence="Ours, on text under the licence of reuters",
    folder="status-reuters",
    sources=(),
    make=lambda output, news: _join(output, {"reuters": _nltk_texts(news)}),
    needs=(nltk_packages.REUTERS,),
    is_noncommercial=True,
)

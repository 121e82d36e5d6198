"""What `english-large` annotates for `english`: plain text, and the training sets of other tasks.

Each kind is a folder of short files, so that teaching can be shared between cores and can resume.
"""

import json
import random
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from more_itertools import constrained_batches

from semparse_experiments.corpora.corpus import Corpus, read_documents, write_documents, write_lines
from semparse_experiments.corpora.recipes import (
    dm,
    joined,
    litbank,
    nltk_packages,
    status,
    wikipedia,
    written,
)
from semparse_models.formats import jsonl
from semparse_models.formats.coreference import stories
from semparse_models.formats.corpora import framenet, marked_events, sdp
from semparse_models.structures import Document

_WORDS_IN_FILE = 50_000
#: A book or a debate is cut into passages of at most this many words. Longer articles are not used.
_WORDS_IN_TEXT = 3_000
#: An article that is shorter than this is mostly a list or a redirection.
_WORDS_IN_SHORT_ARTICLE = 150
_WORDS_BY_GENRE = {"wikipedia": 1_100_000, "novels": 700_000, "speeches": 300_000}
#: This many passages at each end of a book have its front matter, its excerpt and its licence.
_PASSAGES_AT_ENDS = 2
#: The debates are tokenized, with a space on both sides of each mark.
_ADDED_SPACE = re.compile(r" (?=[.,;:?!)%]|' s\b)|(?<=\() |(?<= ') (?=s\b)")


def _length(text: str) -> int:
    return len(text.split())


def _passages(paragraphs: Iterable[str]) -> list[str]:
    lines = filter(None, (" ".join(paragraph.split()) for paragraph in paragraphs))
    runs = constrained_batches(lines, _WORDS_IN_TEXT, get_len=_length, strict=False)
    return ["\n\n".join(run) for run in runs]


def _articles(folder: Path) -> Iterator[str]:
    for line in (folder / "articles.jsonl").read_bytes().splitlines():
        if _WORDS_IN_SHORT_ARTICLE <= _length(text := json.loads(line)["text"]) <= _WORDS_IN_TEXT:
            yield text


def _passages_of_novels(folder: Path) -> Iterator[str]:
    for path in sorted(folder.glob("*.txt")):
        passages = _passages(re.split(r"\n\s*\n", path.read_text("utf-8-sig")))
        yield from passages[_PASSAGES_AT_ENDS:-_PASSAGES_AT_ENDS]


def _passages_of_debates(folder: Path) -> Iterator[str]:
    for path in sorted((folder / "english").glob("*.en")):
        yield from _passages(_ADDED_SPACE.sub("", path.read_text("utf-8")).splitlines())


def _sample(texts: Iterable[str], words: int) -> Sequence[str]:
    random.Random(0).shuffle(shuffled := list(texts))
    return next(constrained_batches(shuffled, words, get_len=_length), ())


def _write_texts(folder: Path, texts_by_genre: dict[str, Iterable[str]]) -> None:
    folder.mkdir()
    for genre, texts in texts_by_genre.items():
        sample = _sample(texts, _WORDS_BY_GENRE[genre])
        for number, part in enumerate(constrained_batches(sample, _WORDS_IN_FILE, get_len=_length)):
            lines = (json.dumps({"text": text}, ensure_ascii=False) for text in part)
            write_lines(folder / f"{genre}-{number:02}.jsonl", lines)


def _write_corpus(folder: Path, documents: Iterable[Document]) -> None:
    folder.mkdir()
    parts = constrained_batches(documents, _WORDS_IN_FILE, get_len=lambda each: _length(each.text))
    for number, part in enumerate(parts):
        write_documents(folder / f"{number:02}.jsonl", part)


def _make(
    output: Path,
    articles: Path,
    novels: Path,
    debates: Path,
    release: Path,
    graphs: Path,
    annotated: Path,
    statuses: Path,
    marked_stories: Path,
) -> None:
    texts = _articles(articles), _passages_of_novels(novels), _passages_of_debates(debates)
    _write_texts(output / "text", dict(zip(_WORDS_BY_GENRE, texts, strict=True)))
    every_other_exemplar = islice(read_documents(framenet.read, f"{release}#exemplars"), 0, None, 2)
    corpora = {
        "full_text": read_documents(framenet.read, f"{release}#train"),
        "exemplars": every_other_exemplar,
        "dm": read_documents(sdp.read, graphs / "train.sdp"),
        "web": read_documents(jsonl.read, annotated / "web.jsonl"),
        "gum": read_documents(jsonl.read, annotated / "gum.jsonl"),
        "status": read_documents(marked_events.read, statuses / "train"),
        "stories": read_documents(stories.read, marked_stories / "train"),
    }
    for name, documents in corpora.items():
        _write_corpus(output / name, documents)


LESSONS = Corpus(
    name="lessons",
    summary="What the large English model annotates for the small one",
    licence="Those of wikipedia, novels, europarl, framenet, dm, ewt, gum and status",
    folder="lessons",
    sources=(),
    make=_make,
    needs=(
        *(wikipedia.WIKIPEDIA, litbank.NOVELS, nltk_packages.EUROPARL),
        *(nltk_packages.FRAMENET, dm.DM, joined.JOINED, status.STATUS, written.STORIES),
    ),
)

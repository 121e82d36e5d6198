"""Tiny sources and corpora, made from dictionaries of paths and contents."""

import hashlib
import io
from zipfile import ZipFile

from semparse_experiments.corpora.corpus import Corpus, move_contents
from semparse_experiments.corpora.sources import PublicSource, relative_paths

FILES = {"data/a.txt": "Kim left.\n", "data/more/b.txt": "Léa stayed.\n"}
#: A repository that holds those files, and others that no recipe reads.
REPOSITORY = FILES | {"README.md": "A corpus.\n", "data/.DS_Store": "junk"}


def write_files(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def read_files(folder):
    paths = (path for path in relative_paths(folder) if path != ".corpus.json")
    return {path: (folder / path).read_bytes().decode() for path in paths}


def zipped(files, prefix="tiny-1234/", **options):
    buffer = io.BytesIO()
    with ZipFile(buffer, "w", **options) as archive:
        for path, content in files.items():
            archive.writestr(prefix + path, content)
    return buffer.getvalue()


def tiny_corpus(url="http://127.0.0.1:0/tiny.zip", files=("data/*",), commit=None, **fields):
    """The corpus of `FILES`. Its checksum is worked out here, as the docs define it."""
    listing = "".join(f"{hashlib.sha256(FILES[p].encode()).hexdigest()}  {p}\n" for p in FILES)
    source = PublicSource("tiny", url, files, hashlib.sha256(listing.encode()).hexdigest(), commit)
    defaults = {"name": "tiny", "folder": "tiny", "sources": (source,), "make": move_contents}
    return Corpus(summary="Two sentences", licence="Ours, CC0", **defaults | fields)

"""Makes corpora in a folder. Each appears whole or not at all, and is made only once."""

import json
import logging
import shutil
import zlib
from collections.abc import Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from tempfile import mkdtemp
from typing import Any
from zipfile import BadZipFile

from semparse_experiments.corpora.copies import find_copy, take_files
from semparse_experiments.corpora.corpus import Corpus
from semparse_experiments.corpora.downloads import download, download_folder
from semparse_experiments.corpora.sources import PublicSource, checksum
from semparse_models.errors import InputError
from semparse_models.files import locked_folder

logger = logging.getLogger(__name__)

#: The file, in a corpus's folder, that says what it was made from. Readers of folders skip it.
_RECORD = ".corpus.json"
_DOWNLOADS = ".semparse-downloads"
_SCRATCH = ".semparse-unfinished"


def _with_needs(corpora: Sequence[Corpus]) -> list[Corpus]:
    """Each corpus once, after those that it needs."""
    ordered = (each for corpus in corpora for each in (*_with_needs(corpus.needs), corpus))
    return list({corpus.name: corpus for corpus in ordered}.values())


def _record(corpus: Corpus) -> dict[str, Any]:
    return {
        "name": corpus.name,
        "revision": corpus.revision,
        "checksums": [source.sha256 for source in corpus.sources],
        "needs": [_record(needed) for needed in corpus.needs],
    }


def _is_made(corpus: Corpus, into: Path) -> bool:
    """Refuses a folder in the corpus's place that holds something else."""
    folder = into / corpus.folder
    if not folder.exists():
        return False
    with suppress(OSError, ValueError):
        if json.loads((folder / _RECORD).read_bytes()) == _record(corpus):
            return True
    problem = f"this is not the {corpus.name} that this release makes"
    raise InputError(f"{problem}; move it away, or choose another folder with --into", folder)


def _check_ready(corpora: Sequence[Corpus], copies: Sequence[Path]) -> None:
    """Refuses at once what would otherwise fail after other corpora had taken minutes."""
    for corpus in corpora:
        if corpus.extra and not find_spec(corpus.extra):
            remedy = f"pip install 'semparse-models[{corpus.extra}]'"
            raise InputError(f"making {corpus.name} needs an extra; {remedy}")
    sources = (source for corpus in corpora for source in corpus.sources)
    lacking = sorted({source.name for source in sources if not find_copy(source, copies)})
    if copies and lacking:
        places = " or ".join(map(str, copies))
        raise InputError(
            f"found no copy of {', '.join(lacking)} in {places}; put a folder or a .zip of each "
            "name there, or leave out --copies to download"
        )


def _has_taken_intact(source: PublicSource, copy: Path, folder: Path) -> bool:
    try:
        take_files(source, copy, folder)
    except (BadZipFile, EOFError, zlib.error):
        return False
    return checksum(folder) == source.sha256


def _checked_files(source: PublicSource, into: Path, copies: Sequence[Path]) -> Path:
    """A new folder with the source's files, which have the pinned checksum."""
    copy = find_copy(source, copies)
    logger.info("  from %s", copy or source.url)
    folder = Path(mkdtemp(dir=into / _SCRATCH))
    if _has_taken_intact(source, copy or download(source, into / _DOWNLOADS), folder):
        return folder
    problem = "its files do not have the pinned checksum"
    if copy:
        remedy = f"it must be a whole and unchanged copy of {source.url}"
        raise InputError(f"{problem}; {remedy}", copy)
    shutil.rmtree(download_folder(source, into / _DOWNLOADS))
    raise InputError(f"{problem}; run the command again to download it afresh", source.url)


def _make(corpus: Corpus, into: Path, copies: Sequence[Path]) -> None:
    scratch = into / _SCRATCH
    shutil.rmtree(scratch, ignore_errors=True)  # A killed run may have left it.
    output = scratch / "output"
    output.mkdir(parents=True)
    try:
        sources = [_checked_files(source, into, copies) for source in corpus.sources]
        corpus.make(output, *sources, *(into / needed.folder for needed in corpus.needs))
        (output / _RECORD).write_text(json.dumps(_record(corpus), indent=2) + "\n", "utf-8")
        (into / corpus.folder).parent.mkdir(parents=True, exist_ok=True)
        output.rename(into / corpus.folder)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _delete_downloads(corpora: Sequence[Corpus], downloads: Path) -> None:
    """Keeps the downloads of other corpora, which a stopped run may come back for."""
    for corpus in corpora:
        for source in corpus.sources:
            shutil.rmtree(download_folder(source, downloads), ignore_errors=True)
    with suppress(OSError):
        downloads.rmdir()


def _variables(corpora: Sequence[Corpus], into: Path) -> dict[str, Path]:
    """If two corpora have the same variable, the first sets it."""
    variables = {"CORPORA": into}
    for corpus in corpora:
        for name, relative in corpus.variables.items():
            path = into / corpus.folder / relative
            if variables.setdefault(name, path) != path:
                logger.info("%s is set by an earlier corpus; %s has %s", name, corpus.name, path)
    return variables


def get_corpora(
    corpora: Sequence[Corpus], into: Path, copies: Sequence[Path] = ()
) -> dict[str, Path]:
    """Makes the corpora that `into` lacks, and returns the configs' variables.

    Args:
        corpora: What to make. The corpora that they need are made too.
        into: The folder that gets a folder for each corpus.
        copies: Folders that hold copies of the sources. If any is given, nothing is downloaded.
    """
    into, ordered = into.resolve(), _with_needs(corpora)
    missing = [corpus for corpus in ordered if not _is_made(corpus, into)]
    _check_ready(missing, copies)
    for corpus in ordered:
        logger.info("%s: %s", corpus.name, corpus.terms)
    if missing:  # Otherwise nothing is written, so a finished folder may be read-only.
        with locked_folder(into):
            for number, corpus in enumerate(missing, start=1):
                logger.info("Making %s (%d of %d)", corpus.name, number, len(missing))
                _make(corpus, into, copies)
            _delete_downloads(ordered, into / _DOWNLOADS)
    return _variables([*corpora, *(each for each in ordered if each not in corpora)], into)

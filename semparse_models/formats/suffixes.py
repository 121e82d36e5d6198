"""What a file's name says about its format."""

from collections.abc import Container
from pathlib import Path

from semparse_models.errors import InputError
from semparse_models.formats.corpora import brackets, propbank
from semparse_models.formats.source import Source

#: The first suffix of each format is the one that we give to a file.
SUFFIXES = {
    "jsonl": (".jsonl", ".ndjson"),
    "json": (".json",),
    "csv": (".csv",),
    "tsv": (".tsv", ".tab"),
    "xlsx": (".xlsx", ".xlsm"),
    "marked": (".marked",),
    "conllu": (".conllu", ".conllup", ".cupt"),
    "columns": (".iob2", ".iob", ".bio", ".bioes"),
    "sdp": (".sdp",),
    "brackets": brackets.SUFFIXES,
    "propbank": (".gold_conll",),
    "html": (".html", ".htm"),
}

#: The formats whose prose is extracted. Of these, we write only `html`.
_DOCUMENT_SUFFIXES = {
    "html": (".html", ".htm", ".xhtml"),
    "markdown": (".md", ".markdown"),
    "email": (".eml",),
    "subtitles": (".srt", ".ass", ".ssa"),
    "webvtt": (".vtt",),
    "pdf": (".pdf",),
    "docx": (".docx", ".docm"),
    "odt": (".odt",),
    "rtf": (".rtf",),
    "epub": (".epub",),
}

#: The files that users may take for ones that we read and write, with what to use instead.
_OTHER_PROGRAMS = {
    **dict.fromkeys([".xls", ".xlsb", ".ods", ".numbers", ".parquet"], ".xlsx or .csv"),
    **dict.fromkeys([".doc", ".pages", ".ppt", ".pptx", ".odp"], ".docx or .pdf"),
    **dict.fromkeys([".msg", ".mbox", ".pst"], "an .eml file for each message"),
    **dict.fromkeys([".zip", ".bz2", ".xz", ".zst", ".7z", ".tar", ".tgz"], "a plain file or .gz"),
    # A browser saves these beside a web page.
    **dict.fromkeys([".css", ".js", ".svg", ".ico", ".woff", ".woff2"], "a file of text"),
    **dict.fromkeys([".png", ".jpg", ".jpeg", ".gif", ".webp", ".mp3", ".mp4"], "a file of text"),
}


def format_of(path: str | Path, among: Container[str]) -> str | None:
    """The format that a file's name implies, if it is among these."""
    path = Path(path)
    suffix = ".gold_conll" if propbank.has_propbank_name(path) else Source(path).suffix
    known = SUFFIXES | _DOCUMENT_SUFFIXES
    return next((name for name in known if name in among and suffix in known[name]), None)


def is_of_another_program(path: str | Path) -> bool:
    return Source(Path(path)).suffix in _OTHER_PROGRAMS


def refuse_other_programs_file(path: str | Path) -> None:
    if is_of_another_program(path):
        suffix = Source(Path(path)).suffix
        problem = f"{suffix} files are neither read nor written; use {_OTHER_PROGRAMS[suffix]}"
        raise InputError(problem, path)

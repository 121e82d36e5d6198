"""What a file's name says about its format."""

from collections.abc import Container
from pathlib import Path

from semparse_models.errors import InputError
from semparse_models.formats import brackets, propbank
from semparse_models.formats.source import Source

#: The first suffix of each format is the one that we give to a file.
SUFFIXES = {
    "jsonl": (".jsonl", ".ndjson"),
    "json": (".json",),
    "csv": (".csv",),
    "tsv": (".tsv", ".tab"),
    "xlsx": (".xlsx", ".xlsm"),
    "marked": (".marked",),
    "conllu": (".conllu",),
    "sdp": (".sdp",),
    "brackets": brackets.SUFFIXES,
    "propbank": (".gold_conll",),
    "html": (".html", ".htm"),
}

#: The files that users may take for ones that we read and write, with what to use instead.
_OTHER_PROGRAMS = {
    **dict.fromkeys([".xls", ".xlsb", ".ods", ".numbers", ".parquet"], ".xlsx or .csv"),
    **dict.fromkeys([".doc", ".docx", ".odt", ".rtf", ".pdf"], "plain text"),
    **dict.fromkeys([".zip", ".bz2", ".xz", ".zst", ".7z", ".tar", ".tgz"], "a plain file or .gz"),
}


def format_of(path: str | Path, among: Container[str]) -> str | None:
    """The format that a file's name implies, if it is among these."""
    path = Path(path)
    suffix = ".gold_conll" if propbank.has_propbank_name(path) else Source(path).suffix
    return next((name for name in SUFFIXES if name in among and suffix in SUFFIXES[name]), None)


def is_of_another_program(path: str | Path) -> bool:
    return Source(Path(path)).suffix in _OTHER_PROGRAMS


def refuse_other_programs_file(path: str | Path) -> None:
    if is_of_another_program(path):
        suffix = Source(Path(path)).suffix
        problem = f"{suffix} files are neither read nor written; use {_OTHER_PROGRAMS[suffix]}"
        raise InputError(problem, path)

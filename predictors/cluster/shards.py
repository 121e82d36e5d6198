"""How inputs are cut into shards, and the folder that holds their answers."""

import argparse
import hashlib
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from predictors.job import SUFFIXES, Job
from semparse_models.archives.format import find_archive
from semparse_models.errors import InputError
from semparse_models.files import open_for_writing, replacing
from semparse_models.formats.source import Source

MANIFEST = "manifest.json"

_SIZE = 2048
#: A shard of long inputs ends early, so that it takes a worker minutes and not hours.
_CHARACTERS = 1_000_000
_OPTIONS = (
    *("source_format", "to", "text_field", "delimiter", "tasks", "frames", "min_confidence"),
    *("overrides", "shard_size"),
)


class Shard(NamedTuple):
    name: str
    job: Job
    inputs: list[tuple[int | None, Any]]


def _files(path: Path) -> list[Path]:
    """The file, or those under the folder that are not hidden."""
    found = (own for own in path.rglob("*") if own.is_file()) if path.is_dir() else [path]
    return sorted(p for p in found if not any(n[0] == "." for n in p.relative_to(path).parts))


def _digest(paths: list[Path]) -> str:
    total = hashlib.sha256()
    for path in paths:
        with path.open("rb") as stream:
            total.update(hashlib.file_digest(stream, "sha256").digest())
    return total.hexdigest()


def _length(value: Any) -> int:
    return len(value.text if hasattr(value, "text") else str(value))


class Shards:
    """Shard 3 of the second input is `00001-000003.jsonl`, so that the names sort as the inputs do.

    Beside a shard that had bad inputs, `.errors` lists them.
    """

    def __init__(self, args: argparse.Namespace) -> None:
        if args.file in (None, "-") or args.output in (None, "-"):
            raise InputError("many processes need a file or folder to read, and an --output folder")
        self._args, self._source = args, Source.parse(args.file)
        self.folder, path = Path(args.output).expanduser(), self._source.path
        if self.folder.exists() and not self.folder.is_dir():
            raise InputError("this is a file; name a folder for the shards", self.folder)
        if self.folder.resolve().is_relative_to(path.resolve()):
            raise InputError("this lies among the inputs; choose another folder", self.folder)
        if not (files := _files(path)) or not files[0].is_file():
            raise InputError("there is no file here to read, and a pipe cannot be read again", path)
        is_corpus = self._source.selector or args.source_format == "framenet"
        sources = [self._source] if is_corpus else map(Source, files)
        self._jobs = [Job(args, source, args.to or "jsonl") for source in sources]
        self._suffix = SUFFIXES.get(to := args.to or "jsonl", f".{to}")
        model = find_archive(args.model)
        self.model = _digest([own for own in _files(model) if own.suffix != ".log"])

    def _description(self) -> dict[str, Any]:
        path = self._source.path
        sources = (job.source for job in self._jobs if job.source)
        return {
            "model": self.model,
            "input": [
                {
                    "path": str(own._replace(path=own.path.relative_to(path))),
                    "sha256": _digest(_files(own.path)),
                }
                for own in sources
            ],
            "options": {name: getattr(self._args, name) for name in _OPTIONS}
            | {"to": self._jobs[0].to, "shard_size": self._args.shard_size or _SIZE},
        }

    def _write(self, name: str, text: str) -> None:
        with replacing(self.folder / name) as temporary, open_for_writing(temporary) as stream:
            stream.write(text)

    def begin(self) -> None:
        """Refuses to add to the shards of another run."""
        self._manifest, names = self._description(), set(os.listdir(self.folder))
        if names - {MANIFEST}:
            try:
                old = dict(json.loads((self.folder / MANIFEST).read_bytes()))
            except (OSError, ValueError, TypeError):
                raise InputError(
                    "this folder has other files; name a new one", self.folder
                ) from None
            if changed := [key for key, own in self._manifest.items() if old.get(key) != own]:
                problem = (
                    f"its shards were made by a run that differs in its {' and '.join(changed)}"
                )
                raise InputError(f"{problem}; see {MANIFEST}, or name a new folder", self.folder)
        self._write(MANIFEST, json.dumps(self._manifest | {"finished": False}, indent=2) + "\n")

    def _all(self) -> Iterator[Shard]:
        size = self._args.shard_size or _SIZE
        for place, job in enumerate(self._jobs):
            inputs, length, number = [], 0, 0
            for line, value in job.open():
                inputs.append((line, value))
                if len(inputs) == size or (length := length + _length(value)) >= _CHARACTERS:
                    yield Shard(f"{place:05}-{number:06}", job, inputs)
                    inputs, length, number = [], 0, number + 1
            if inputs:
                yield Shard(f"{place:05}-{number:06}", job, inputs)

    def missing(self) -> Iterator[Shard]:
        return (
            own for own in self._all() if not (self.folder / (own.name + self._suffix)).exists()
        )

    def keep(self, name: str, text: str, failures: list[str]) -> None:
        if failures:
            self._write(f"{name}.errors", "".join(f"{line}\n" for line in failures))
        self._write(name + self._suffix, text)

    def finish(self) -> int:
        """Returns how many inputs were bad, in this run and in those before it."""
        self._write(MANIFEST, json.dumps(self._manifest | {"finished": True}, indent=2) + "\n")
        return sum(path.read_bytes().count(b"\n") for path in self.folder.glob("*.errors"))

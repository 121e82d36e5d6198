"""How inputs are cut into shards, and the folder that holds their answers."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

from predictors.job import SUFFIXES, Job, JobOptions
from semparse_models.archives.names import find_archive
from semparse_models.errors import InputError
from semparse_models.files import contents_of, open_for_writing, replacing
from semparse_models.formats.source import Source

MANIFEST = "manifest.json"
SHARD_SIZE = 2048

#: A shard of long inputs ends early, so that it takes a worker minutes and not hours.
_MAX_CHARACTERS = 1_000_000


class Shard(NamedTuple):
    name: str
    job: Job
    inputs: list[tuple[int | None, Any]]


def _files(path: Path) -> list[Path]:
    """The file, or those under the folder that are not hidden."""
    if not path.is_dir():
        return [path]
    return sorted(
        file
        for file in path.rglob("*")
        if file.is_file() and not any(name[0] == "." for name in file.relative_to(path).parts)
    )


def _digest(paths: list[Path]) -> str:
    total = hashlib.sha256()
    for path in paths:
        with path.open("rb") as stream:
            total.update(hashlib.file_digest(stream, "sha256").digest())
    return total.hexdigest()


def _count_characters(value: Any) -> int:
    return len(value.text if hasattr(value, "text") else str(value))


class Shards:
    """Shard 3 of the second input is `00001-000003.jsonl`, so that the names sort as the inputs do.

    Beside a shard that had bad inputs, `.errors` lists them.
    """

    def __init__(
        self,
        source: Source,
        folder: Path,
        options: JobOptions,
        archive: str,
        overrides: str,
        size: int,
    ) -> None:
        self.folder, self._input_path, self._size = folder, source.path, size
        if folder.exists() and not folder.is_dir():
            raise InputError("this is a file; name a folder for the shards", folder)
        if folder.resolve().is_relative_to(source.path.resolve()):
            raise InputError("this lies among the inputs; choose another folder", folder)
        if not (files := _files(source.path)) or not files[0].is_file():
            problem = "there is no file here to read, and a pipe cannot be read again"
            raise InputError(problem, source.path)
        is_one_corpus = source.selector or options.source_format == "framenet"
        self._sources = [source] if is_one_corpus else list(map(Source, files))
        self._jobs = [Job(options, source) for source in self._sources]
        self._suffix = SUFFIXES.get(options.to, f".{options.to}")
        self._options = asdict(options) | {"overrides": overrides, "shard_size": size}
        model_files = _files(find_archive(archive))
        self.model_digest = _digest([file for file in model_files if file.suffix != ".log"])

    def _describe_run(self) -> dict[str, Any]:
        return {
            "model": self.model_digest,
            "input": [
                {
                    "path": str(source._replace(path=source.path.relative_to(self._input_path))),
                    "sha256": _digest(_files(source.path)),
                }
                for source in self._sources
            ],
            "options": self._options,
        }

    def _write(self, name: str, text: str) -> None:
        with replacing(self.folder / name) as temporary, open_for_writing(temporary) as stream:
            stream.write(text)

    def _write_manifest(self, finished: bool) -> None:
        self._write(MANIFEST, json.dumps(self._manifest | {"finished": finished}, indent=2) + "\n")

    def _check_same_run(self) -> None:
        try:
            earlier = dict(json.loads((self.folder / MANIFEST).read_bytes()))
        except (OSError, ValueError, TypeError):
            raise InputError("this folder has other files; name a new one", self.folder) from None
        if changed := [key for key, value in self._manifest.items() if earlier.get(key) != value]:
            problem = f"its shards were made by a run that differs in its {' and '.join(changed)}"
            raise InputError(f"{problem}; see {MANIFEST}, or name a new folder", self.folder)

    def begin(self) -> None:
        """Refuses to add to the shards of another run."""
        self._manifest = self._describe_run()
        if any(path.name != MANIFEST for path in contents_of(self.folder)):
            self._check_same_run()
        self._write_manifest(finished=False)

    def _all(self) -> Iterator[Shard]:
        for place, job in enumerate(self._jobs):
            inputs, characters, number = [], 0, 0
            for line, value in job.open():
                inputs.append((line, value))
                characters += _count_characters(value)
                if len(inputs) == self._size or characters >= _MAX_CHARACTERS:
                    yield Shard(f"{place:05}-{number:06}", job, inputs)
                    inputs, characters, number = [], 0, number + 1
            if inputs:
                yield Shard(f"{place:05}-{number:06}", job, inputs)

    def missing(self) -> Iterator[Shard]:
        for shard in self._all():
            if not (self.folder / (shard.name + self._suffix)).exists():
                yield shard

    def keep(self, name: str, text: str, failures: list[str]) -> None:
        if failures:
            self._write(f"{name}.errors", "".join(f"{line}\n" for line in failures))
        self._write(name + self._suffix, text)

    def finish(self) -> int:
        """Returns how many inputs were bad, in this run and in those before it."""
        self._write_manifest(finished=True)
        return sum(path.read_bytes().count(b"\n") for path in self.folder.glob("*.errors"))

"""How inputs are cut into shards, and the folder that holds their answers."""

import hashlib
import json
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from predictors.files.earlier_outputs import MANIFEST
from predictors.files.input_files import InputFile, Place, ReadingOptions
from predictors.files.job import Job
from predictors.files.writers import AnalysisWriter
from semparse_models.archives.names import find_archive
from semparse_models.errors import InputError
from semparse_models.files import atomic_write_path, folder_contents
from semparse_models.files.folders import files_under
from semparse_models.formats.json_input import part_of
from semparse_models.formats.source import Source
from semparse_models.formats.suffixes import SUFFIXES

SHARD_SIZE = 2048

#: A shard of long inputs ends early, so that it takes a worker minutes and not hours.
_MAX_CHARACTERS = 1_000_000


class Shard(NamedTuple):
    name: str
    job: Job
    inputs: list[tuple[Place, Any]]


def check_places(sources: Sequence[Source], folder: Path) -> None:
    """Refuses inputs that a later run could not read again, and a folder unfit for shards."""
    if folder.exists() and not folder.is_dir():
        raise InputError("this is a file; name a folder for the shards", folder)
    for source in sources:
        if folder.resolve().is_relative_to(source.path.resolve()):
            raise InputError("this lies among the inputs; choose another folder", folder)
        if not source.can_be_read_again:
            raise InputError("a pipe cannot be read again; save it to a file", source.path)


def _describe_options(reading: ReadingOptions, job: Job) -> dict[str, Any]:
    """The delimiter's default and `parse`'s writer are left unsaid, as in the first manifests."""
    options = asdict(reading) | {"delimiter": reading.delimiter or ","} | asdict(job.writer)
    if not isinstance(job.writer, AnalysisWriter):
        options["writer"] = type(job.writer).__name__
    return options


def _without_unset(description: Any) -> Any:
    """An option that is not set is the same as one that an earlier version did not have."""
    if isinstance(description, dict):
        return {key: value for key, value in description.items() if value is not None}
    return description


def _digest(paths: list[Path]) -> str:
    total = hashlib.sha256()
    for path in paths:
        with path.open("rb") as stream:
            total.update(hashlib.file_digest(stream, "sha256").digest())
    return total.hexdigest()


def _count_characters(value: Any) -> int:
    return len(value.text if hasattr(value, "text") else str(value))


def _may_continue(value: Any, inputs: Sequence[tuple[Place, Any]]) -> bool:
    """Whether it is a later part of the text that ends the inputs, or a bad line in that text."""
    if not isinstance(value, InputError):
        return bool(part_of(value))
    readable = (each for _, each in reversed(inputs) if not isinstance(each, InputError))
    return part_of(next(readable, None)) is not None


class Shards:
    """Shard 3 of the second input is `00001-000003.jsonl`, so that the names sort as the inputs do.

    Beside a shard that had bad inputs, `.errors` lists them. `root` is the file or folder that the
    user named, if there is only one. The manifest's paths are relative to it, so that it may move.
    """

    def __init__(
        self,
        files: Sequence[InputFile],
        root: Path | None,
        reading: ReadingOptions,
        job: Job,
        folder: Path,
        archive: str,
        overrides: str,
        size: int,
    ) -> None:
        self.folder, self._files, self._root, self._job, self._size = folder, files, root, job, size
        self._suffix = SUFFIXES.get(job.writer.to, (f".{job.writer.to}",))[0]
        self._options = _describe_options(reading, job) | {
            "overrides": overrides,
            "shard_size": size,
        }
        #: Whether no shard ends inside a text. It is `None` until the question arises.
        self._whole_texts: bool | None = None
        model_files = files_under(find_archive(archive))
        self.model_digest = _digest([file for file in model_files if file.suffix != ".log"])

    def _describe_input(self, source: Source) -> dict[str, str]:
        path = source.path.relative_to(self._root) if self._root else source.path
        readable = [file for file in files_under(source.path) if os.access(file, os.R_OK)]
        return {"path": str(source._replace(path=path)), "sha256": _digest(readable)}

    def _describe_run(self) -> dict[str, Any]:
        sources = [file.source for file in self._files if isinstance(file.source, Source)]
        return {
            "model": self.model_digest,
            "input": [self._describe_input(source) for source in sources],
            "options": self._options,
        }

    def _write(self, name: str, content: bytes) -> None:
        with atomic_write_path(self.folder / name) as temporary:
            temporary.write_bytes(content)

    def _write_manifest(self, finished: bool) -> None:
        state = {"whole_texts": self._whole_texts, "finished": finished}
        manifest = json.dumps(self._manifest | state, indent=2)
        self._write(MANIFEST, f"{manifest}\n".encode())

    def _keep_threshold(self, earlier: dict[str, Any]) -> None:
        """A run with no threshold of its own takes the threshold of the existing shards."""
        options, writer = earlier.get("options"), self._job.writer
        if writer.min_confidence is None and isinstance(options, dict):
            self._options["min_confidence"] = threshold = options.get("min_confidence")
            self._job = self._job._replace(writer=replace(writer, min_confidence=threshold))

    def _check_same_run(self) -> None:
        try:
            earlier = dict(json.loads((self.folder / MANIFEST).read_bytes()))
        except (OSError, ValueError, TypeError):
            raise InputError("this folder has other files; name a new one", self.folder) from None
        self._keep_threshold(earlier)
        self._whole_texts = earlier.get("whole_texts", False)
        changed = [
            key
            for key, value in self._manifest.items()
            if _without_unset(earlier.get(key)) != _without_unset(value)
        ]
        if changed:
            problem = f"its shards were made by a run that differs in its {' and '.join(changed)}"
            raise InputError(f"{problem}; see {MANIFEST}, or name a new folder", self.folder)

    def begin(self) -> None:
        """Refuses to add to the shards of another run."""
        self._manifest = self._describe_run()
        if any(path.name != MANIFEST for path in folder_contents(self.folder)):
            self._check_same_run()
        self._write_manifest(finished=False)

    def _keeps_texts_whole(self, sees_documents: Callable[[], bool]) -> bool:
        """The manifest records the answer, since a later run must cut where this one did."""
        if self._whole_texts is None:
            self._whole_texts = sees_documents()
            self._write_manifest(finished=False)
        return self._whole_texts

    def _all(self, sees_documents: Callable[[], bool]) -> Iterator[Shard]:
        for file_number, file in enumerate(self._files):
            inputs, characters, number = list[tuple[Place, Any]](), 0, 0
            for place, value in file.inputs():
                is_full = len(inputs) >= self._size or characters >= _MAX_CHARACTERS
                if is_full and not (
                    _may_continue(value, inputs) and self._keeps_texts_whole(sees_documents)
                ):
                    yield Shard(f"{file_number:05}-{number:06}", self._job, inputs)
                    inputs, characters, number = [], 0, number + 1
                inputs.append((place, value))
                characters += _count_characters(value)
            if inputs:
                yield Shard(f"{file_number:05}-{number:06}", self._job, inputs)

    def missing(self, sees_documents: Callable[[Job], bool]) -> Iterator[Shard]:
        """`sees_documents` is asked, once, if a shard fills up in the middle of a text."""
        for shard in self._all(partial(sees_documents, self._job)):
            if not (self.folder / (shard.name + self._suffix)).exists():
                yield shard

    def keep(self, name: str, content: bytes, failures: list[str]) -> None:
        if failures:
            lines = "".join(f"{line}\n" for line in failures)
            self._write(f"{name}.errors", lines.encode(errors="replace"))
        self._write(name + self._suffix, content)

    def finish(self) -> int:
        """Returns how many inputs were bad, in this run and in those before it."""
        self._write_manifest(finished=True)
        return sum(path.read_bytes().count(b"\n") for path in self.folder.glob("*.errors"))

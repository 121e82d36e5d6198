"""Takes a source's files from a local copy: a Git clone, a plain folder or a zip archive."""

import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from semparse_experiments.corpora.sources import PublicSource, relative_paths, unzip
from semparse_models.errors import InputError


def find_copy(source: PublicSource, folders: Sequence[Path]) -> Path | None:
    names = source.name, f"{source.name}.git", f"{source.name}.zip"
    candidates = (folder / name for folder in folders for name in names)
    return next((path for path in candidates if path.exists()), None)


def _is_clone(folder: Path) -> bool:
    """A bare clone has no `.git`, and is itself what `.git` would be."""
    return (folder / ".git").exists() or (folder / "HEAD").is_file()


def _export(source: PublicSource, commit: str, clone: Path, destination: Path) -> None:
    """Reads the pinned commit, whatever is checked out, and leaves the clone as it is."""
    with TemporaryDirectory(dir=destination.parent) as scratch:
        archive = Path(scratch, "export.zip").resolve()
        git = ["git", "-C", str(clone), "-c", "core.autocrlf=false"]
        options = ["-0", "--prefix=export/", f"--output={archive}"]
        command = [*git, "archive", *options, commit, *source.files]
        done = subprocess.run(command, capture_output=True, text=True, errors="replace")
        if done.returncode:
            problem = f"Git cannot read commit {commit} here ({done.stderr.strip()})"
            raise InputError(f"{problem}; run `git fetch origin {commit}` in this clone", clone)
        unzip(source, archive, destination)


def take_files(source: PublicSource, copy: Path, destination: Path) -> None:
    """Copies the source's files, and no others, into the folder `destination`."""
    if copy.is_file():
        unzip(source, copy, destination)
    elif source.commit and _is_clone(copy):
        _export(source, source.commit, copy, destination)
    else:
        for path in filter(source.includes, relative_paths(copy)):
            (destination / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(copy / path, destination / path)

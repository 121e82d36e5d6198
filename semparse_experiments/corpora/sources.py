"""Where a corpus's files are published, and the checksum that they must have."""

import hashlib
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from zipfile import ZipFile


@dataclass(frozen=True)
class PublicSource:
    """Some files of a repository or a package, at a fixed version.

    Attributes:
        name: The name of the folder that a clone of it, or its unpacked archive, has.
        url: A zip archive that holds one folder. Or, with a final `/`, an address under which each
            of `files` is downloaded alone.
        files: The paths that the recipe reads. For an archive they may be patterns, in which `*`
            matches `/` too. Hidden files are never among them.
        sha256: The `checksum` of those files. GitHub may compress one commit's archive differently
            from day to day, so the archive's own bytes cannot be pinned.
        commit: The commit at which a clone is read.
    """

    name: str
    url: str
    files: tuple[str, ...]
    sha256: str
    commit: str | None = None

    def includes(self, path: str) -> bool:
        is_hidden = any(part.startswith(".") for part in path.split("/"))
        return not is_hidden and any(fnmatchcase(path, pattern) for pattern in self.files)


def github(repository: str, commit: str, files: list[str], sha256: str) -> PublicSource:
    """Files of `OWNER/NAME`. The whole repository is downloaded only if `files` has a pattern."""
    if any("*" in path for path in files):
        url = f"https://github.com/{repository}/archive/{commit}.zip"
    else:
        url = f"https://raw.githubusercontent.com/{repository}/{commit}/"
    return PublicSource(repository.partition("/")[2], url, tuple(files), sha256, commit)


def relative_paths(folder: Path) -> list[str]:
    """The paths of the files under a folder, in the same form and order on every system."""
    return sorted(p.relative_to(folder).as_posix() for p in folder.rglob("*") if p.is_file())


def checksum(folder: Path) -> str:
    """The SHA-256 of the lines that `sha256sum` prints for the folder's files, sorted by path."""
    listing = hashlib.sha256()
    for path in relative_paths(folder):
        with (folder / path).open("rb") as file:
            listing.update(f"{hashlib.file_digest(file, 'sha256').hexdigest()}  {path}\n".encode())
    return listing.hexdigest()


def unzip(source: PublicSource, archive: Path, destination: Path) -> None:
    """Extracts the source's files from the one folder that the archive holds."""
    with ZipFile(archive) as zipped:
        for member in zipped.infolist():
            path = member.filename.partition("/")[2]
            if not member.is_dir() and source.includes(path):
                member.filename = path
                zipped.extract(member, destination)

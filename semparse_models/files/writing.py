"""Files that appear whole or not at all, and folders that are locked for one run.

Text is written as UTF-8, with the same line ends on every system.
"""

import errno
import gzip
import io
import os
import re
import shutil
import stat
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, cast

from semparse_models.errors import InputError

#: The name of the lock file in a locked folder.
_LOCK = ".semparse.lock"
_TEMPORARY = re.compile(r"\.[0-9a-f]{32}(\.\w+)?")
_DISK_FULL = errno.ENOSPC, errno.EDQUOT, errno.EFBIG


def _is_gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def _is_device_or_pipe(path: Path) -> bool:
    """A device or a pipe is written to directly, and must not be replaced."""
    return path.exists() and not path.is_file()


def _unwritable(path: Path, error: OSError) -> InputError:
    return InputError(f"cannot write it: {error.strerror}", path)


@contextmanager
def _report_full_disk(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in _DISK_FULL:
            raise _unwritable(path, error) from None
        raise


def text_stream(binary: Any) -> io.TextIOWrapper:
    """Writes text to a stream of bytes. A lone surrogate, which JSON allows, becomes `?`."""
    return io.TextIOWrapper(binary, encoding="utf-8", errors="replace", newline="\n")


def open_for_writing(path: Path) -> IO[str]:
    return text_stream(gzip.open(path, "wb") if _is_gzipped(path) else path.open("wb"))


def _copy_permissions(original: Path, copy: Path) -> None:
    """Copies the mode and any access control list, and the owner and group where allowed."""
    wanted = original.stat()
    with suppress(OSError):
        if copy.stat().st_gid != wanted.st_gid:
            os.chown(copy, -1, wanted.st_gid)
        if copy.stat().st_uid != wanted.st_uid:
            os.chown(copy, wanted.st_uid, -1)
    with suppress(PermissionError):  # A file system such as FAT has one mode for all its files.
        shutil.copystat(original, copy)
        if copy.stat().st_gid != wanted.st_gid:
            copy.chmod(stat.S_IMODE(wanted.st_mode) & ~stat.S_IRWXG)
        os.utime(copy)  # `copystat` copied the times too.


@contextmanager
def atomic_write_path(path: Path) -> Iterator[Path]:
    """A temporary path that takes the place of `path` if the block succeeds.

    If `path` exists, the new file is private while it is written, and then gets its permissions.
    """
    if _is_device_or_pipe(path):
        yield path
        return
    temporary = path.resolve().with_name(f".{uuid.uuid4().hex}{path.suffix}")
    try:
        temporary.touch(0o600 if path.exists() else 0o666)
    except OSError as error:
        raise _unwritable(path, error) from None
    try:
        with _report_full_disk(path):
            yield temporary
            # Without this, a power cut could leave the name without the content. Windows syncs
            # only a file that is open for writing.
            with temporary.open("r+b") as written:
                os.fsync(written.fileno())
            if path.exists():
                _copy_permissions(path, temporary)
            os.replace(temporary, path.resolve())
    finally:
        temporary.unlink(missing_ok=True)


@contextmanager
def atomic_write(path: Path) -> Iterator[IO[str]]:
    """A stream whose text takes the place of `path` if the block succeeds.

    It is for a block that may run for hours. Until the block ends, the text is in an unnamed
    temporary file, so that even `kill -9` leaves nothing behind.
    """
    if _is_device_or_pipe(path):
        with open_for_writing(path) as stream:
            yield stream
        return
    try:
        unnamed = cast(IO[bytes], tempfile.TemporaryFile(dir=path.resolve().parent))  # noqa: SIM115
    except OSError as error:
        raise _unwritable(path, error) from None
    with _report_full_disk(path), unnamed:
        # Closing the stream ends the gzip format, and must leave the file open to be copied.
        with (
            open(unnamed.fileno(), "wb", closefd=False) as binary,
            text_stream(gzip.open(binary, "wb") if _is_gzipped(path) else binary) as stream,
        ):
            yield stream
        unnamed.seek(0)
        with atomic_write_path(path) as temporary, temporary.open("wb") as copy:
            shutil.copyfileobj(unnamed, copy)


def folder_contents(folder: Path) -> list[Path]:
    """What is in a locked folder, apart from its lock file."""
    return [path for path in folder.iterdir() if path.name != _LOCK]


@contextmanager
def locked_folder(folder: Path) -> Iterator[None]:
    """Makes the folder, locks other runs out, and deletes a killed run's temporary files."""
    from filelock import FileLock, Timeout  # It imports asyncio, which most commands do without.

    folder.mkdir(parents=True, exist_ok=True)
    # The system releases its own locks when a process is killed, but a soft lock would stay.
    lock = FileLock(folder / _LOCK, blocking=False, fallback_to_soft=False)
    try:
        lock.acquire()
    except Timeout:
        raise InputError("another run is writing to this folder", folder) from None
    except OSError as error:
        remedy = "choose one that you may write to, on a file system that has locks"
        raise InputError(f"cannot lock this folder ({error.strerror}); {remedy}", folder) from None
    try:
        for path in folder_contents(folder):
            if _TEMPORARY.fullmatch(path.name) and path.is_file():
                path.unlink()
        yield
    finally:
        with suppress(OSError):  # Windows refuses, and there releasing the lock deletes its file.
            (folder / _LOCK).unlink()
        lock.release()


def refuse_overwriting(output: str | Path, *inputs: str | Path) -> None:
    """Refuses an output that is one of the inputs, or a file in an input folder."""
    if not os.path.isfile(output):
        return
    for source in filter(os.path.exists, inputs):
        if (
            os.path.samefile(output, source)
            or Path(source).resolve() in Path(output).resolve().parents
        ):
            raise InputError("this is an input too; choose another output file", output)


def check_output_file(output: Path, *inputs: str | Path) -> None:
    if output.is_dir():
        raise InputError("this is a folder; name a file for the output", output)
    refuse_overwriting(output, *inputs)

"""Files in and out. One whose name ends in `.gz` is gzipped, and `-` is standard input."""

from semparse_models.files.reading import (
    MAX_LINE_LENGTH,
    NumberedLines,
    UndecodableError,
    check_encoding,
    lines_or_errors,
    lines_with_ends,
    open_bytes,
    read_lines,
    unreadable_line_error,
)
from semparse_models.files.writing import (
    atomic_write,
    atomic_write_path,
    check_output_file,
    folder_contents,
    locked_folder,
    open_for_writing,
    refuse_overwriting,
    text_stream,
)

__all__ = [
    "MAX_LINE_LENGTH",
    "NumberedLines",
    "UndecodableError",
    "atomic_write",
    "atomic_write_path",
    "check_encoding",
    "check_output_file",
    "folder_contents",
    "lines_or_errors",
    "lines_with_ends",
    "locked_folder",
    "open_bytes",
    "open_for_writing",
    "read_lines",
    "refuse_overwriting",
    "text_stream",
    "unreadable_line_error",
]

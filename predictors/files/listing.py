"""Which files a run reads, out of the files and folders that the user named."""

import filecmp
import logging
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from predictors.files import feeds
from predictors.files.copies import copies_among
from predictors.files.earlier_outputs import Kind, annotated_format, is_our_manifest, kind_of_output
from predictors.files.input_files import ReadingOptions
from semparse_models.errors import InputError
from semparse_models.files.folders import files_under
from semparse_models.formats import suffixes
from semparse_models.formats.documents import extraction
from semparse_models.formats.source import Source

logger = logging.getLogger(__name__)

#: Files of these names describe the data beside them.
_NOTES = ("readme", "license", "licence")


class Listing(NamedTuple):
    files: list[Source]
    #: Whether outputs name their `file`. A folder's always do, so that their columns never vary.
    names_files: bool
    #: The files and folders that the output must not overwrite.
    protected: list[Path]


def _without(paths: Sequence[Path], unwanted: Collection[Path], reason: str) -> list[Path]:
    for path in paths:
        if path in unwanted:
            logger.warning("%s: left out, as %s", path, reason)
    return [path for path in paths if path not in unwanted]


def _is_readable_kind(path: Path, options: ReadingOptions) -> bool:
    """`--from` cannot make text of a PDF, say."""
    if options.source_format in ("brackets", "propbank"):  # Such corpora come with other files.
        return bool(suffixes.format_of(path, [options.source_format]))
    binary_format = suffixes.format_of(path, extraction.BINARY_FORMATS)
    is_misnamed = binary_format and options.source_format not in (None, binary_format)
    return not (suffixes.is_of_another_program(path) or is_misnamed)


def _without_notes(paths: Sequence[Path], options: ReadingOptions) -> list[Path]:
    """Beside tables or corpora, a README is no input. Among prose, it is one."""
    notes = {
        path
        for path in paths
        if path.name.lower().partition(".")[0] in _NOTES
        and suffixes.format_of(path, feeds.FORMATS) in (None, *extraction.FORMATS)
    }
    formats = {options.source_format or suffixes.format_of(path, feeds.FORMATS) for path in paths}
    has_columns = options.text_field or options.delimiter
    is_prose = formats <= {None, "text", *extraction.FORMATS} and not has_columns
    return _without(paths, () if is_prose else notes, "it describes the data")


def _without_copies(paths: Sequence[Path], originals: Mapping[Path, Path]) -> list[Path]:
    """Texts with the very same bytes may be two people's reviews, say, so both are read."""
    unwanted = set()
    for copy, original in originals.items():
        if not annotated_format(copy) and filecmp.cmp(copy, original, shallow=False):
            logger.warning("%s: it is the same as %s, and both are read", copy, original)
        else:
            logger.warning(
                "%s: left out, as it repeats %s; name it to have it read", copy, original
            )
            unwanted.add(copy)
    return [path for path in paths if path not in unwanted]


def _without_our_outputs(paths: Sequence[Path], options: ReadingOptions) -> list[Path]:
    """A folder that holds nothing but our outputs was named in order to read its analyses."""
    shard_folders = {path.parent for path in paths if is_our_manifest(path)}
    kinds = {path: kind_of_output(path) for path in paths}
    ours = {path for path in paths if kinds[path] or path.parent in shard_folders}
    if len(ours) == len(paths):
        ours = {
            path
            for path in paths
            if kinds[path] is Kind.REPORT or path.suffix == ".errors" or is_our_manifest(path)
        }
    paths = _without(paths, ours, "it is an earlier output; name it to have it read")
    copies = copies_among([path for path in paths if path.parent not in shard_folders], options)
    return _without_copies(paths, copies)


def _inputs_in(folder: Path, options: ReadingOptions, not_inputs: Collection[Path]) -> list[Path]:
    paths = [
        path
        for path in files_under(folder)
        if not any(path.resolve().is_relative_to(other) for other in not_inputs)
    ]
    others = {path for path in paths if not _is_readable_kind(path, options)}
    paths = _without(paths, others, "files of its kind are not read")
    return _without_our_outputs(_without_notes(paths, options), options)


def _sources_in(
    source: Source, options: ReadingOptions, not_inputs: Collection[Path]
) -> list[Source]:
    """A folder's files, unless it is one corpus."""
    if not source.path.is_dir() or options.source_format == "framenet":
        return [source]
    if source.selector is not None:
        if options.source_format != "brackets":
            raise InputError("give the corpus's format with --from", str(source))
        return [source]
    # A model's folder may hold the inputs.
    not_inputs = [path for path in not_inputs if not source.path.resolve().is_relative_to(path)]
    if not (paths := _inputs_in(source.path, options, not_inputs)):
        raise InputError("there is no file here to read", source.path)
    return [source._replace(path=path) for path in paths]


def list_files(
    sources: Sequence[Source], options: ReadingOptions, output: Path, also_read: Sequence[Path]
) -> Listing:
    """Each file once, with a folder's files in the order of their names.

    `also_read` are the run's other files, such as its lexicon, which are no inputs in any folder.
    """
    is_empty = output.is_file() and not output.stat().st_size  # As the shell's `>` leaves it.
    not_inputs = [path.resolve() for path in [*also_read, *[output] * is_empty]]
    files: dict[tuple[Path, str | None], Source] = {}
    for source in sources:
        for file in _sources_in(source, options, not_inputs):
            if files.setdefault((file.path.resolve(), file.selector), file) is not file:
                logger.warning("%s: left out, as another path leads to it too", file)
    protected = [*also_read, *(file.path for file in files.values())]
    if output.is_file() and not is_empty and not kind_of_output(output):
        protected += [source.path for source in sources]
    names_files = len(sources) > 1 or list(files.values()) != list(sources)
    return Listing(list(files.values()), names_files, protected)

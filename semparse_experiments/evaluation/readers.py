"""Which reader reads a corpus that is given by its path alone."""

from typing import Any

from allennlp.data import DatasetReader
from allennlp.data.dataset_readers import MultiTaskDatasetReader
from allennlp.models.archival import Archive

from semparse_models.archives.configs import Config
from semparse_models.errors import InputError
from semparse_models.formats import suffixes
from semparse_models.formats.corpora.factuality import has_factuality_name
from semparse_models.formats.source import Source

#: The reader that takes any task's annotation, and so serves a model whose config lacks it too.
JSON_READER = "jsonl"
#: Other formats have a reader of their own name.
_READER_TYPES = {"json": JSON_READER, "marked": JSON_READER, "brackets": "treebank"}


def _reader_type(source: Source) -> str | None:
    """The type of reader that the corpus's name implies."""
    if (source.path / "frame").is_dir() or source.suffix == ".xml":
        return "framenet"
    if has_factuality_name(source.path):
        return "factuality"
    format_name = suffixes.format_of(source.path, suffixes.SUFFIXES)
    return format_name and _READER_TYPES.get(format_name, format_name)


def _readers_of_type(config: Config, reader_type: str | None) -> list[str]:
    """Their names. Those that read the run's development data are preferred."""
    section = config.get("validation_dataset_reader") or config["dataset_reader"]
    readers: dict[str, Any] = section["readers"]
    if len(readers) == 1 and reader_type != JSON_READER:
        return list(readers)
    names = [
        name
        for name, settings in readers.items()
        if (settings if isinstance(settings, str) else settings.get("type")) == reader_type
    ]
    return [name for name in names if name in (config.get("validation_data_path") or ())] or names


def reader_for(path: str, config: Config) -> str | None:
    """The name of one of the config's readers, or `None` for JSON Lines if it has none for them."""
    reader_type = _reader_type(Source.parse(path))
    names = _readers_of_type(config, reader_type)
    if len(names) == 1 or reader_type == JSON_READER:
        return next(iter(names), None)
    choices = names or list(config["dataset_reader"]["readers"])
    raise InputError(
        f"its name does not show which of the readers {', '.join(choices)} it is for; "
        f"""give the data as JSON, like '{{"READER": "{path}"}}'""",
        path,
    )


def reader_and_paths(archive: Archive, data: Any) -> tuple[DatasetReader, Any]:
    """What a loader takes, for a path or for paths by the names of the archive's readers."""
    reader = archive.validation_dataset_reader
    if not (isinstance(data, str) and isinstance(reader, MultiTaskDatasetReader)):
        return reader, data
    if name := reader_for(data, archive.config.as_dict(quiet=True)):
        return reader, {name: data}
    json_reader = DatasetReader.by_name(JSON_READER)(language=archive.model.vocab.language)
    return MultiTaskDatasetReader({JSON_READER: json_reader}), {JSON_READER: data}

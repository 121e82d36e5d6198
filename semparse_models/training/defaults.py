"""The settings that a config leaves out, and that follow from the rest of it."""

import logging
from itertools import islice
from pathlib import Path
from typing import Any

from semparse_models.archives.configs import Config
from semparse_models.formats import jsonl
from semparse_models.formats.corpora.ontology import read_ontology
from semparse_models.formats.source import Report, Source

logger = logging.getLogger(__name__)

#: The mixed loader's other settings choose or change the sentences to train on.
_SCORING_SETTINGS = ("type", "batch_words", "batch_size", "num_workers", "unannotated")
#: How many entries of a corpus are read to see whether its frames are FrameNet's.
_ENTRIES_TO_INSPECT = 200


def _type_of(section: Any) -> Any:
    return section.get("type") if isinstance(section, dict) else section


def scoring_loader(config: Config) -> Any:
    """The config of the loader of development and test data."""
    if given := config.get("validation_data_loader"):
        return given
    training = config["data_loader"]
    if not isinstance(training, dict) or training.get("type") != "mixed":
        return training
    return {key: training[key] for key in _SCORING_SETTINGS if key in training} | {"shuffle": False}


def _framenet_sources(config: Config, key: str) -> dict[str, Source]:
    """The corpora under a key such as `train_data_path` that a `framenet` reader reads."""
    readers, paths = config["dataset_reader"].get("readers", {}), config.get(key)
    return {
        name: Source.parse(path)
        for name, path in (paths.items() if isinstance(paths, dict) else ())
        if _type_of(readers.get(name)) == "framenet" and isinstance(path, str)
    }


def _named_releases(config: Config) -> list[Path]:
    held_out = (config["data_loader"].get("held_out") or {}).get("framenet", ())
    sources = [
        *_framenet_sources(config, "validation_data_path").values(),
        *_framenet_sources(config, "test_data_path").values(),
        *map(Source.parse, held_out),
    ]
    return [source.path for source in sources if source.path.is_dir()]


def _has_frames_of(release: Path, corpus: Source) -> bool:
    known = read_ontology(release).roles
    return any(
        frame.name in known
        for document in islice(jsonl.read(corpus, Report()), _ENTRIES_TO_INSPECT)
        for sentence in document.sentences
        for frame in sentence.frames or ()
    )


def _add_ontologies(config: Config) -> None:
    """JSON Lines that were cut from FrameNet get the ontology of the release in the config."""
    readers = config["dataset_reader"].get("readers", {})
    corpora = _framenet_sources(config, "train_data_path")
    if any(corpus.path.is_dir() for corpus in corpora.values()):
        return  # A model has one ontology, and this release gives it.
    for name, corpus in corpora.items():
        settings = readers[name] if isinstance(readers[name], dict) else {"type": readers[name]}
        if settings.get("ontology") or not corpus.has_json_name:
            continue
        fitting = (each for each in _named_releases(config) if _has_frames_of(each, corpus))
        if release := next(fitting, None):
            logger.info("%s: its ontology is taken from %s", corpus, release)
            readers[name] = settings | {"ontology": str(release)}
        else:
            logger.warning(
                "%s has no ontology, so the model will know only the frames, roles and lexical "
                "units that occur in it, and every role will count as core. If it comes from "
                "FrameNet, set dataset_reader.readers.%s.ontology to the release.",
                corpus,
                name,
            )


def add_defaults(config: Config) -> None:
    """Changes the config in place, if it has the mixed loader."""
    loader, reader = config.get("data_loader"), config.get("dataset_reader")
    if config.get("type", "default") != "default" or not isinstance(reader, dict):
        return
    if isinstance(loader, dict) and loader.get("type") == "mixed":
        config["validation_data_loader"] = scoring_loader(config)
        _add_ontologies(config)

"""`allennlp init`: a copy of the configs and the sample corpus."""

import argparse
import logging
from pathlib import Path

import training_configs
from semparse_models.errors import InputError

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", type=Path, help="gets the folder training_configs")


def run(args: argparse.Namespace) -> None:
    origin = Path(training_configs.__file__).parent
    destination = args.folder.expanduser() / "training_configs"
    contents = {
        destination / path.relative_to(origin): path.read_bytes()
        for path in sorted(origin.rglob("*"))
        if path.is_file() and path.suffix not in (".py", ".pyc", ".typed")
    }
    for path, content in contents.items():
        if path.exists() and path.read_bytes() != content:
            raise InputError("this exists with other content; move it, or use a new folder", path)
    for path, content in contents.items():
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
    logger.info("Wrote %s. Try: allennlp train %s/sample.jsonnet -s run", destination, destination)

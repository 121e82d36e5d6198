"""`--framenet`: the release whose numbers the FrameNet XML that we write refers to."""

import argparse
import logging
import os
from pathlib import Path

from semparse_models.errors import InputError
from semparse_models.formats.corpora.framenet_numbers import has_indexes, read_numbers

logger = logging.getLogger(__name__)


def add_framenet_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--framenet",
        metavar="FOLDER",
        help="with --to framenet, the release whose numbers to write; default: $FRAMENET_DIR",
    )


def chosen_release(named: str | None, output_format: str | None, *sources: Path) -> Path | None:
    """The release that the flag names, or else one that is being read, or else `$FRAMENET_DIR`."""
    if output_format != "framenet":
        if named:
            raise InputError("--framenet goes with --to framenet")
        return None
    if named:
        release = Path(named).expanduser().absolute()
        read_numbers(release)  # A wrong folder is refused before any work.
        return release
    variable = os.environ.get("FRAMENET_DIR")
    for folder in [*sources, *([Path(variable)] if variable else [])]:
        if has_indexes(folder):
            return folder.absolute()
    logger.warning(
        "NLTK reads this XML only with a release's numbers; --framenet FOLDER adds them."
    )
    return None

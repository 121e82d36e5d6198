"""`allennlp parse`: analyses of text, in this process or on the workers of a Dask cluster."""

import argparse
from pathlib import Path

from predictors.files.writers import AnalysisWriter
from semparse_cli import text_commands
from semparse_cli.framenet_option import add_framenet_option, chosen_release


def add_arguments(parser: argparse.ArgumentParser) -> None:
    text_commands.add_arguments(parser, AnalysisWriter)
    add_framenet_option(parser)


def run(args: argparse.Namespace) -> None:
    release = chosen_release(args.framenet, args.to, *map(Path, args.files))
    args.framenet = release and str(release)
    indexes = release.glob("*Index.xml") if release else ()
    text_commands.run(args, AnalysisWriter, *indexes)

"""`allennlp parse`: analyses of text, in this process or on the workers of a Dask cluster."""

import argparse

from predictors.writers import AnalysisWriter
from semparse_cli import text_commands


def add_arguments(parser: argparse.ArgumentParser) -> None:
    text_commands.add_arguments(parser, AnalysisWriter)


def run(args: argparse.Namespace) -> None:
    text_commands.run(args, AnalysisWriter)

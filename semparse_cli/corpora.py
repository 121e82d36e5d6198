"""`allennlp corpora`: lists the public corpora, or gets them and prints the configs' variables."""

import argparse
import shlex
from pathlib import Path

from semparse_experiments.corpora.catalogue import CATALOGUE, describe, named
from semparse_experiments.corpora.getting import get_corpora


def _folder(text: str) -> Path:
    return Path(text).expanduser()


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(metavar="ACTION", required=True)
    listing = actions.add_parser("list", help="show each corpus, with its licence")
    listing.set_defaults(action=_list)
    getting = actions.add_parser("get", help="download and convert corpora; run again to go on")
    getting.set_defaults(action=_get)
    add = getting.add_argument
    add("names", metavar="NAME", nargs="+", help=", ".join(CATALOGUE))
    add("--into", metavar="DIR", type=_folder, required=True, help="gets a folder for each corpus")
    add(
        "--copies",
        metavar="DIR",
        type=_folder,
        action="append",
        default=[],
        help="download nothing, and take the sources from the clones, folders or zips in DIR",
    )


def run(args: argparse.Namespace) -> None:
    args.action(args)


def _list(args: argparse.Namespace) -> None:
    print("\n\n".join("\n".join(describe(corpus)) for corpus in CATALOGUE.values()))


def _get(args: argparse.Namespace) -> None:
    for name, path in get_corpora(named(args.names), args.into, args.copies).items():
        print(f"export {name}={shlex.quote(str(path))}")

"""`allennlp frames`: what a model's ontology says of a word or a frame."""

import argparse
import json
import re
import sys
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from semparse_models.archives.damage import read_json
from semparse_models.archives.format import as_folder
from semparse_models.archives.names import SHIPPED, find_archive
from semparse_models.errors import InputError, located
from semparse_models.formats.table import DIM, FRAME, ROLE, printable, styled, wrapped
from semparse_models.structures import Ontology
from semparse_models.text.lexicon import Lexicon
from semparse_models.text.words import ENGLISH

_INDENT = 18


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "query",
        metavar="WORD|FRAME",
        nargs="*",
        help="a word in any form, a lexical unit, or a frame's name; with none, all are listed",
    )
    parser.add_argument("--model", metavar="ARCHIVE", default=SHIPPED, help="default: %(default)s")
    parser.add_argument("--json", action="store_true", help="print them as an ontology file")


def _find(query: str, ontology: Ontology, language: str) -> list[str]:
    """A frame by its exact name; or else those that the word evokes, then those named after it."""
    if query in ontology.roles:
        return [query]
    words = query.split()
    units = Lexicon(ontology.evoked, language).matches(words).get(tuple(range(len(words))), [])
    evoked = [frame for unit in [query, *units] for frame in ontology.evoked.get(unit, ())]
    part = re.compile(f"(^|_){re.escape('_'.join(words))}(_|$)", re.IGNORECASE)
    if found := [*dict.fromkeys([*evoked, *filter(part.search, sorted(ontology.roles))])]:
        return found
    close = get_close_matches(query, [*ontology.roles, *ontology.evoked], cutoff=0.75)
    remedy = f"did you mean {' or '.join(close)}?" if close else "try a word of like meaning"
    raise InputError(f"the model has no frame for {query!r}; {remedy}")


def _lines(name: str, entry: dict[str, Any]) -> Iterator[str]:
    yield styled(printable(name), FRAME, sys.stdout)
    if "definition" in entry:
        yield "  " + wrapped(printable(entry["definition"]), 2, sys.stdout)
    kinds = sorted(set(entry["roles"].values()), key=lambda kind: ("Core" not in kind, len(kind)))
    rows = [
        (kind, ROLE, [role for role, of_role in entry["roles"].items() if of_role == kind])
        for kind in kinds
    ]
    for label, style, names in [*rows, ("Lexical units", DIM, entry["lexical_units"])]:
        listing = wrapped(printable(", ".join(names)), _INDENT + 2, sys.stdout)
        yield f"  {styled(printable(label).ljust(_INDENT), style, sys.stdout)}{listing}"


def _read_vocabulary(archive: str, *names: str) -> list[dict[str, Any]]:
    """Some of the JSON files of its vocabulary. This needs no AllenNLP, which is slow to import."""
    with located(archive), as_folder(find_archive(archive)) as folder:
        files = [Path(folder, "vocabulary", f"{name}.json") for name in names]
        if not all(file.exists() for file in files):
            raise InputError("not an archive of one of our models")
        return list(map(read_json, files))


def run(args: argparse.Namespace) -> None:
    description, labels = _read_vocabulary(args.model, "ontology", "labels")
    if not (frames := description["frames"]):
        raise InputError("this model has no frames", args.model)
    names = sorted(frames)
    if query := " ".join(args.query).strip():
        names = _find(query, Ontology().update(description), labels.get("language", ENGLISH))
    if args.json:
        print(json.dumps({"frames": {name: frames[name] for name in names}}, ensure_ascii=False))
    elif query:
        print("\n\n".join("\n".join(_lines(name, frames[name])) for name in names))
    else:
        print("\n".join(map(printable, names)))

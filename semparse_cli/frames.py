"""Look up frames, roles and lexical units in a model's ontology."""

import argparse
import json
import re
import sys
from collections.abc import Iterator
from difflib import get_close_matches
from typing import Any

from semparse_models.archives.format import SHIPPED, read_vocabulary
from semparse_models.errors import InputError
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
        (kind, ROLE, [r for r in entry["roles"] if entry["roles"][r] == kind]) for kind in kinds
    ]
    for label, style, names in [*rows, ("Lexical units", DIM, entry["lexical_units"])]:
        listing = wrapped(printable(", ".join(names)), _INDENT + 2, sys.stdout)
        yield f"  {styled(printable(label).ljust(_INDENT), style, sys.stdout)}{listing}"


def run(args: argparse.Namespace) -> None:
    description, labels = read_vocabulary(args.model, "ontology", "labels")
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

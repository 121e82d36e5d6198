"""`allennlp frames`: what a model's ontology says of a word, a frame or a roleset."""

import argparse
import json
import re
from collections import ChainMap
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from semparse_cli.entries import frame_entry, roleset_entry, roleset_json
from semparse_models.archives.damage import read_json
from semparse_models.archives.format import as_folder
from semparse_models.archives.names import SHIPPED, find_archive
from semparse_models.errors import InputError, located
from semparse_models.formats.terminal import printable
from semparse_models.structures import Ontology
from semparse_models.structures.rolesets import Rolesets
from semparse_models.text.lexicon import Lexicon
from semparse_models.text.words import ENGLISH, possible_lemmas


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "query",
        metavar="WORD|FRAME",
        nargs="*",
        help="a word in any form, a lexical unit, a frame or a roleset; with none, all are listed",
    )
    parser.add_argument("--model", metavar="ARCHIVE", default=SHIPPED, help="default: %(default)s")
    parser.add_argument("--json", action="store_true", help="print them as an ontology file")


def _find_frames(query: str, ontology: Ontology, language: str) -> list[str]:
    """A frame by its exact name; or else those that the word evokes, then those named after it."""
    if query in ontology.roles:
        return [query]
    words = query.split()
    units = Lexicon(ontology.evoked, language).matches(words).get(tuple(range(len(words))), [])
    evoked = [frame for unit in [query, *units] for frame in ontology.evoked.get(unit, ())]
    part = re.compile(f"(^|_){re.escape('_'.join(words))}(_|$)", re.IGNORECASE)
    return [*dict.fromkeys([*evoked, *filter(part.search, sorted(ontology.roles))])]


def _find_rolesets(query: str, rolesets: Rolesets, language: str) -> list[str]:
    """A roleset by its exact name, or else the rolesets of any form of the word."""
    if query in rolesets:
        return [query]
    first, *rest = query.split()
    lemmas = (" ".join([lemma, *rest]) for lemma in possible_lemmas(first, language))
    return sorted({name for lemma in lemmas for name in rolesets.of_lemma(lemma)})


def _not_found(query: str, ontology: Ontology) -> InputError:
    close = get_close_matches(query, [*ontology.roles, *ontology.evoked], cutoff=0.75)
    remedy = f"did you mean {' or '.join(close)}?" if close else "try a word of like meaning"
    return InputError(f"the model has no frame for {query!r}; {remedy}")


def _read_vocabulary(archive: str, *names: str) -> list[dict[str, Any]]:
    """Some of the JSON files of its vocabulary. This needs no AllenNLP, which is slow to import."""
    with located(archive), as_folder(find_archive(archive)) as folder:
        files = [Path(folder, "vocabulary", f"{name}.json") for name in names]
        if not all(file.exists() for file in files):
            raise InputError("not an archive of one of our models")
        return list(map(read_json, files))


def _print_found(
    query: str, frames: list[str], names: list[str], ontology: Ontology, rolesets: Rolesets
) -> None:
    """A frame that is asked for by its name is shown in full."""
    entries = [
        *(frame_entry(frame, ontology, in_full=frame == query) for frame in frames),
        *(roleset_entry(rolesets[name]) for name in names),
    ]
    print("\n\n".join("\n".join(lines) for lines in entries))


def run(args: argparse.Namespace) -> None:
    description, labels = _read_vocabulary(args.model, "ontology", "labels")
    ontology, language = Ontology().update(description), labels.get("language", ENGLISH)
    of_tasks = [own for own in labels.get("tasks", {}).values() if isinstance(own, dict)]
    rolesets = Rolesets.from_json(ChainMap(*(own.get("rolesets", {}) for own in of_tasks)))
    if not (ontology.roles or rolesets):
        raise InputError("this model has no frames", args.model)
    if query := " ".join(args.query).strip():
        frames = _find_frames(query, ontology, language)
        names = [] if query in ontology.roles else _find_rolesets(query, rolesets, language)
        if not (frames or names):
            raise _not_found(query, ontology)
    else:
        frames, names = sorted(ontology.roles), []

    if args.json:
        found = {"frames": {frame: description["frames"][frame] for frame in frames}}
        if names:
            found["rolesets"] = {name: roleset_json(rolesets[name]) for name in names}
        print(json.dumps(found, ensure_ascii=False))
    elif query:
        _print_found(query, frames, names, ontology, rolesets)
    else:
        print("\n".join(map(printable, frames or sorted(roleset.name for roleset in rolesets))))

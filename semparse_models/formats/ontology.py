"""Ontologies: a FrameNet release's `frame` folder, SemEval's `frames.xml`, or JSON."""

import html
import json
import re
from pathlib import Path

from pydantic import ValidationError

from semparse_models.errors import InputError, located
from semparse_models.files import read_lines
from semparse_models.formats.annotation_xml import Element, attribute, parse_xml
from semparse_models.formats.cache import cached
from semparse_models.formats.schema import OntologyObject, explain
from semparse_models.formats.source import Source
from semparse_models.structures import Ontology
from semparse_models.structures.ontology import RELATIONS

_EXAMPLES_AND_TAGS = re.compile(r"<ex>.*?</ex>|<[^<>]*>", re.DOTALL)


def xml_files(folder: Path) -> list[Path]:
    """Those directly in the folder, gzipped or not, without the hidden ones."""
    return sorted(path for path in folder.glob("[!.]*") if Source(path).suffix == ".xml")


def _add_frame(ontology: Ontology, frame: Element) -> None:
    """FrameNet's releases spell the elements `FE` and `lexUnit`, and SemEval in lower case."""
    name = attribute(frame, "name")
    roles = {
        attribute(role, "name"): attribute(role, "coreType")
        for role in frame.iter("{*}FE", "{*}fe")
    }
    lexical_units = [attribute(unit, "name") for unit in frame.iter("{*}lexUnit", "{*}lexunit")]
    ontology.add(name, roles, lexical_units)
    # A definition's text is itself markup, with example sentences in it.
    definition_markup = frame.findtext("{*}definition") or ""
    if words := html.unescape(_EXAMPLES_AND_TAGS.sub("", definition_markup)).split():
        ontology.definitions[name] = " ".join(words)
    for relation in RELATIONS:
        pairs = [
            (attribute(role, "name"), attribute(related_role, "name"))
            for role in frame.iter("{*}FE")
            for related_role in role.iter(f"{{*}}{relation}FE")
        ]
        ontology.relate(name, relation, pairs)


def _from_xml(paths: list[Path]) -> Ontology:
    ontology = Ontology()
    for path in paths:
        with located(path):
            for frame in parse_xml(path).iter("{*}frame"):
                _add_frame(ontology, frame)
    return ontology


def _from_json(path: Path) -> Ontology:
    try:
        description = json.loads("\n".join(line for _, line in read_lines(path)))
        return Ontology().update(OntologyObject.model_validate(description).model_dump())
    except json.JSONDecodeError as error:
        raise InputError(f"not JSON: {error.msg}", path, error.lineno) from None
    except ValidationError as error:
        raise InputError(explain(error), path) from None
    except InputError:
        raise
    except (RecursionError, ValueError):
        raise InputError("the JSON is nested too deeply, or has too long a number", path) from None


def read_ontology(path: Path) -> Ontology:
    if path.is_dir():
        files = xml_files(path / "frame")
        (description,) = cached("ontology", files, lambda: [_from_xml(files).to_json()])
        ontology = Ontology().update(description)
    else:
        ontology = _from_xml([path]) if Source(path).suffix == ".xml" else _from_json(path)
    if not ontology.roles:
        remedy = "give the folder that holds frame/ and fulltext/" if path.is_dir() else "check it"
        raise InputError(f"no frame is defined here; {remedy}", path)
    return ontology

"""Ontologies: a FrameNet release's `frame` folder, SemEval's `frames.xml`, or JSON."""

import html
import json
import re
from pathlib import Path

from pydantic import ValidationError

from semparse_models.errors import InputError, located
from semparse_models.files import read_lines
from semparse_models.formats.corpora.annotation_xml import Element, attribute, parse_xml
from semparse_models.formats.corpora.cache import cached
from semparse_models.formats.schema import OntologyObject, explain
from semparse_models.formats.source import Source
from semparse_models.structures import Ontology
from semparse_models.structures.ontology import RELATIONS, FrameLink

_EXAMPLES_AND_TAGS = re.compile(r"<ex>.*?</ex>|<[^<>]*>", re.DOTALL)


def xml_files(folder: Path) -> list[Path]:
    """The XML files directly in the folder, gzipped or not, without the hidden ones."""
    return sorted(path for path in folder.glob("[!.]*") if Source(path).suffix == ".xml")


def _definition(element: Element) -> str:
    """A definition's text is itself markup, with example sentences in it, which are left out."""
    markup = element.findtext("{*}definition") or ""
    return " ".join(html.unescape(_EXAMPLES_AND_TAGS.sub("", markup)).split())


def _add_links(ontology: Ontology, relation_type: Element) -> None:
    for relation in relation_type.iter("{*}frameRelation"):
        roles = {
            attribute(pair, "subFEName"): attribute(pair, "superFEName")
            for pair in relation.iter("{*}FERelation")
        }
        link = FrameLink(
            attribute(relation_type, "name"), attribute(relation, "superFrameName"), roles
        )
        ontology.link(attribute(relation, "subFrameName"), link)


def _add_frame(ontology: Ontology, frame: Element) -> None:
    """FrameNet's releases spell the elements `FE` and `lexUnit`, and SemEval in lower case."""
    name = attribute(frame, "name")
    roles = {
        attribute(role, "name"): attribute(role, "coreType")
        for role in frame.iter("{*}FE", "{*}fe")
    }
    lexical_units = [attribute(unit, "name") for unit in frame.iter("{*}lexUnit", "{*}lexunit")]
    ontology.add(name, roles, lexical_units)
    if definition := _definition(frame):
        ontology.definitions[name] = definition
    for role in frame.iter("{*}FE"):
        if definition := _definition(role):
            ontology.role_definitions.setdefault(name, {})[attribute(role, "name")] = definition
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
            root = parse_xml(path)
            for frame in root.iter("{*}frame"):
                _add_frame(ontology, frame)
            for relation_type in root.iter("{*}frameRelationType"):
                _add_links(ontology, relation_type)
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
        files = [*xml_files(path / "frame"), *path.glob("frRelation.xml")]
        (description,) = cached("frames", files, lambda: [_from_xml(files).to_json()])
        ontology = Ontology().update(description)
    else:
        ontology = _from_xml([path]) if Source(path).suffix == ".xml" else _from_json(path)
    if not ontology.roles:
        remedy = "give the folder that holds frame/ and fulltext/" if path.is_dir() else "check it"
        raise InputError(f"no frame is defined here; {remedy}", path)
    return ontology

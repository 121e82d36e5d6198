"""The agent's role, against the examples that PropBank's annotators gave in the frame files."""

import re
from pathlib import Path

from lxml import etree

from semparse_models.events.participants import agent_role
from semparse_models.formats.rolesets import read_rolesets
from tests.support import corpus

SIGN_OF_PASSIVE = re.compile(r"\b(be|is|are|was|were|been|being|get|gets|got|'s|'re|am|'m|by)\b")


def subjects_of_transitive_examples(folder):
    """Each roleset with the role just before its verb, if another role follows the verb."""
    for path in sorted(folder.glob("*.xml")):
        tree = etree.parse(path, etree.XMLParser(recover=True, resolve_entities=False))
        for example in tree.iter("example"):
            verb = example.find("propbank/rel")
            if verb is None or not verb.get("relloc", "").isdecimal():
                continue
            token, text = int(verb.get("relloc")), example.findtext("text", "")
            roles = [
                (role.get("type"), int(role.get("start")), int(role.get("end")))
                for role in example.iter("arg")
                if re.fullmatch(r"ARG\d \d+ \d+", " ".join(map(role.get, ("type", "start", "end"))))
            ]
            before = [name for name, _, end in roles if end == token - 1]
            is_transitive = any(start == token + 1 for _, start, _ in roles)
            if before and is_transitive and not SIGN_OF_PASSIVE.search(text):
                yield example.getparent().get("id"), before[0], {name for name, *_ in roles}


def test_the_agent_of_an_active_example_is_its_subject():
    folder = Path(corpus("PROPBANK_FRAMES"))
    rolesets = read_rolesets(folder)
    is_subject = [
        agent == subject
        for name, subject, roles in subjects_of_transitive_examples(folder)
        if (agent := agent_role(rolesets[name].roles)) in roles
    ]
    # The few others are inverted, as after a quotation, or are of nouns.
    assert len(is_subject) > 3000 and sum(is_subject) > 0.96 * len(is_subject)

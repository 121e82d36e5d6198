"""The examples in PropBank's frame files. Most of their rolesets are in no open corpus."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from lxml import etree

from semparse_experiments.corpora.corpus import Corpus, write_documents
from semparse_experiments.corpora.recipes.propbank_frames import PROPBANK_FRAMES
from semparse_models.formats.corpora.annotation_xml import Element, attribute
from semparse_models.formats.corpora.brackets import unescape
from semparse_models.structures import Argument, Document, Frame, Sentence
from semparse_models.structures.records import PROPBANK
from semparse_models.structures.rolesets import lemma_of_roleset

#: The notes of a roleset that was written for the web treebank, and so may quote its test set.
_FOR_WEB_TREEBANK = re.compile(r"EWT|ETW|google", re.IGNORECASE)
#: A few examples have labels that PropBank has since given up.
_CURRENT_ROLE = re.compile(
    r"([CR]-)?ARG([0-5]|M-(ADJ|ADV|CAU|COM|DI[RS]|EXT|GOL|LOC|LVB|MNR|MOD|NEG|PR[DPR]|REC|TMP))"
)
_TRACE = re.compile(r"[*\[]")
_QUOTATION_MARK = re.compile(r"``|''")


def _words(text: str | None) -> list[str]:
    return _QUOTATION_MARK.sub('"', unescape(text or "")).split()


def _proposition(example: Element, roleset: str, words: Sequence[str]) -> Frame | None:
    """`None` unless the offsets and the quoted words agree, and no two parts overlap."""
    predicate = example.find("propbank/rel")
    if predicate is None or not re.fullmatch(r"\d+( \d+)?", predicate.get("relloc", "")):
        return None
    target = tuple(map(int, attribute(predicate, "relloc").split()))
    if max(target) >= len(words) or [words[token] for token in target] != _words(predicate.text):
        return None
    if any(not lemma_of_roleset(roleset).endswith(words[particle]) for particle in target[1:]):
        return None
    arguments = []
    for element in example.iterfind("propbank/arg"):
        role, first, last = (element.get(key, "") for key in ("type", "start", "end"))
        if not (_CURRENT_ROLE.fullmatch(role) and first.isdecimal() and last.isdecimal()):
            return None
        arguments.append(argument := Argument(role, int(first), int(last) + 1))
        quoted = _words(element.text)
        if not argument.start < argument.end <= len(words) or words[slice(*argument[1:])] != quoted:
            return None
    arguments.sort(key=lambda argument: argument.start)
    spans = sorted([*(each[1:] for each in arguments), *((token, token + 1) for token in target)])
    if not arguments or any(end > start for (_, end), (start, _) in pairwise(spans)):
        return None
    return Frame(target, roleset, arguments=tuple(arguments))


def _examples(path: Path) -> Iterator[Document]:
    """The examples of two published files are not well-formed, so the parser must recover."""
    parser = etree.XMLParser(recover=True, resolve_entities=False)
    for roleset in etree.fromstring(path.read_bytes().lstrip(), parser).iter("roleset"):
        if any(_FOR_WEB_TREEBANK.search(note.text or "") for note in roleset.iter("note")):
            continue
        for example in roleset.iter("example"):
            words = _words(example.findtext("text"))
            proposition = _proposition(example, attribute(roleset, "id"), words)
            if proposition and not any(map(_TRACE.search, words)):
                sentence = Sentence.from_words(words, propositions=(proposition,))
                yield Document.of(sentence.marked_partial(PROPBANK))


def _make(output: Path, propbank: Path) -> None:
    files = sorted((propbank / "frames").glob("*.xml"))
    write_documents(output / "train.jsonl", (each for path in files for each in _examples(path)))


PROPBANK_EXAMPLES = Corpus(
    name="propbank-examples",
    summary="The examples in PropBank's frame files, each with one proposition",
    licence=PROPBANK_FRAMES.licence,
    folder="propbank-examples",
    sources=(),
    make=_make,
    needs=(PROPBANK_FRAMES,),
)

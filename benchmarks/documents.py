"""Whether the rows of `events` name the right participants, from the raw text of whole documents.

    python -m benchmarks.documents --model ARCHIVE [--errors] \\
        --corpus corefud gum/dev.conllu --corpus litbank 'litbank#dev' --cases CASES.jsonl

It takes the rows whose agent is he, she, it or they. Precision is the share of replaced heads that
head a mention of the gold entity. Recall is over the pronouns whose entity has a name or a noun.
A pronoun that the corpus does not mark is wrong if its head is marked, and is otherwise left out.
"""

import argparse
import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any

from more_itertools import map_reduce

from predictors.events import EventQuery
from predictors.joint_parser import JointPredictor
from predictors.loading import open_predictor
from semparse_models.archives.names import SHIPPED
from semparse_models.events.participants import Participant
from semparse_models.formats.codecs import read_documents
from semparse_models.formats.source import Source
from semparse_models.metrics.coreference import CoreferenceMetric
from semparse_models.metrics.names import MentionIndex, name_bearers, squeezed
from semparse_models.metrics.tally import ratio
from semparse_models.structures import Document, Sentence
from semparse_models.structures.mentions import OTHER, PRONOUN, mentions_of

_PRONOUNS = ("he", "she", "it", "they")
_TOUCHES_LAST = re.compile(r"[,.;:!?)\]”’]|n['’]t$|['’](s|d|m|ll|re|ve)?$", re.IGNORECASE)
_TOUCHES_NEXT = ("(", "[", "“", "‘")
_FIGURES = ("f1", "speaker_accuracy", "calibration_error")


def _detokenized(sentence: Sentence) -> str:
    """LitBank has only tokens. A straight quotation mark opens if a gold quotation starts at it."""
    annotation = mentions_of(sentence)
    quotations = (annotation and annotation.quotations) or ()
    openings = {each.start for each in quotations if not each.is_continued}
    pieces, is_glued = [], True
    for token, word in enumerate(sentence.words):
        is_straight = word in ('"', "'")
        opens = word in _TOUCHES_NEXT or (is_straight and (token in openings or token == 0))
        closes = not opens and (is_straight or _TOUCHES_LAST.match(word))
        pieces.append(word if is_glued or closes else f" {word}")
        is_glued = opens
    return "".join(pieces)


def raw_text(document: Document, is_tokenized: bool) -> str:
    """Sentences run on in one paragraph, except after one with no stop, such as a heading."""
    texts = (_detokenized(each) if is_tokenized else each.text for each in document.sentences)
    return "".join(text + ("\n\n" if text[-1].isalnum() else " ") for text in texts)


def _pronoun_agents(answer: Document, query: EventQuery) -> Iterator[tuple[list[int], Participant]]:
    """Each with the offsets of its sentence's tokens, white space aside."""
    edges = [0]
    for sentence in answer.sentences:
        edges = [*accumulate((len(squeezed(word)) for word in sentence.words), initial=edges[-1])]
        for event in query.table.events(sentence):
            if (
                event.agent
                and event.agent.syntax.written(event.agent.pieces[0]).lower() in _PRONOUNS
            ):
                yield edges, event.agent


def _judge_rows(gold: Document, answer: Document, query: EventQuery, errors: bool) -> Counter[str]:
    expected, counts = MentionIndex(gold.sentences), Counter[str]()
    bearers = name_bearers(expected, MentionIndex(answer.sentences))
    for edges, agent in _pronoun_agents(answer, query):
        (own, *_), (head, name, _) = agent.pieces, agent.referents[0]
        pronoun = expected.by_extent.get((edges[own.start], edges[own.stop]))
        if pronoun:
            extents = expected.extents_of(pronoun.entity.number)
            forms = {expected.by_extent[extent].form for extent in extents}
            counts["nameable"] += bool(forms - {PRONOUN, OTHER})
        if agent.head.lower() in _PRONOUNS:
            continue
        around = expected.around((edges[head.start], edges[head.stop]))
        named = {around.entity.number} if around else set()
        named = bearers.get(squeezed(name).casefold(), set()) if name else named
        if pronoun or named:
            is_right = pronoun is not None and pronoun.entity.number in named
            counts.update(replaced=1, right=is_right)
            if errors and not is_right:
                words = agent.syntax.sentence.words
                context = " ".join(words[max(own.start - 12, 0) : own.start])
                print(f"{agent.head}: {context} [{words[own.start]}]", *words[own.stop :][:6])
    return counts


def _corpus_cells(
    predictor: JointPredictor, format_name: str, path: str, errors: bool
) -> Iterator[str]:
    gold = list(read_documents(Source.parse(path), format_name, quiet=True))
    texts = [{"text": raw_text(document, format_name == "litbank")} for document in gold]
    query, metric, counts = predictor.event_query(), CoreferenceMetric(), Counter[str]()
    for document, answer in zip(gold, predictor.stream(texts, 1, query.selection), strict=True):
        assert isinstance(answer, Document)
        metric.add(document.sentences, answer.sentences)
        counts += _judge_rows(document, answer, query, errors)
    yield path
    for total in (counts["replaced"], counts["nameable"]):
        yield f"{ratio(counts['right'], total):.1%} of {total}"
    results = metric.results()
    yield from (f"{results[name]:.1%}" if name in results else "" for name in _FIGURES)


def _right_cases(predictor: JointPredictor, cases: Sequence[dict[str, Any]], errors: bool) -> int:
    """A case names a target, and lists the acceptable values of some columns of its row."""
    rows = predictor.events(case["text"] for case in cases)
    by_target = {(row["id"], row["target_start"]): row for row in rows}
    right = 0
    for place, case in enumerate(cases):
        row = by_target.get((place, case["target_start"]), {})
        wanted = {column: values for column, values in case.items() if isinstance(values, list)}
        found = {column: row.get(column) for column in wanted}
        is_right = bool(row) and all(found[column] in wanted[column] for column in wanted)
        right += is_right
        if errors and not is_right:
            print(f"{case['target']}: {found if row else 'no row'}, not {wanted}: {case['text']}")
    return right


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default=SHIPPED)
    parser.add_argument(
        "--corpus", nargs=2, metavar=("FORMAT", "PATH"), action="append", default=[]
    )
    parser.add_argument("--cases", type=Path, help="such as tests/english/documents.dev.jsonl")
    parser.add_argument("--errors", action="store_true", help="also list each wrong answer")
    args = parser.parse_args()
    predictor = open_predictor(args.model)
    cells = (_corpus_cells(predictor, name, path, args.errors) for name, path in args.corpus)
    rows = list(map(" | ".join, cells))
    print("| | precision | recall | CoNLL F1 | speakers | calibration error |")
    print("|---" * 6 + "|", *(f"| {row} |" for row in rows), sep="\n")
    if args.cases:
        cases = list(map(json.loads, args.cases.read_text("utf-8").splitlines()))
        for kind, own in map_reduce(cases, lambda case: case["kind"]).items():
            print(f"{kind}: {_right_cases(predictor, own, args.errors)} of {len(own)}")


if __name__ == "__main__":
    main()

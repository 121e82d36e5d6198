"""How often a pronoun that `events` resolves gets a head of the right entity.

    python -m benchmarks.pronouns gum/dev.conllu [--model ARCHIVE]

The files are CorefUD (`.conllu`) or CoNLL-2012, as LitBank's are. The model gets only the tokens.
An answer is right if the pronoun's entity has a mention that is headed by that word. A pronoun
that is in no mention counts as wrong if its answer is in one. If neither is, the corpus does not
mark their kind, as LitBank does not mark things, and the pronoun is not counted.
"""

import argparse
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from more_itertools import split_at

from predictors.loading import open_predictor
from semparse_models.archives.names import SHIPPED
from semparse_models.events.heads import head_of
from semparse_models.events.pronouns import resolved_heads
from semparse_models.events.syntax import Syntax
from semparse_models.structures import Document, Sentence
from semparse_models.structures.rolesets import Rolesets

#: An opening bracket with its entity, and any closing one after it; or a closing bracket alone.
_BRACKET = re.compile(r"\((\d+)[^()|]*(\))?|(\d+)\)")
_COREFUD_ENTITY = re.compile(r"Entity=([^|]*)")


class Annotated(NamedTuple):
    sentence: Sentence
    #: The entity of each span that is a mention.
    entities: dict[range, str]


def _mentions(brackets_by_token: Iterable[str]) -> dict[range, str]:
    entities: dict[range, str] = {}
    starts: dict[str, list[int]] = {}
    for token, brackets in enumerate(brackets_by_token):
        for opened, is_closed, closed in _BRACKET.findall(brackets):
            if opened:
                starts.setdefault(opened, []).append(token)
            if (is_closed or closed) and starts.get(entity := opened or closed):
                entities[range(starts[entity].pop(), token + 1)] = entity
    return entities


def read(path: Path) -> Iterator[Annotated]:
    lines = (line for line in path.read_text("utf-8").splitlines() if not line.startswith("#"))
    for block in split_at(lines, lambda line: not line.strip()):
        rows = [line.split("\t") for line in block]
        if path.suffix == ".conllu":
            rows = [row for row in rows if row[0].isdecimal()]
            words = [row[1] for row in rows]
            brackets = ["".join(_COREFUD_ENTITY.findall(row[9])) for row in rows]
        else:
            words, brackets = [row[3] for row in rows], [row[-1] for row in rows]
        if words:
            yield Annotated(Sentence.from_words(words), _mentions(brackets))


def judged(parsed: Sentence, entities: dict[range, str]) -> Iterator[tuple[range, range, bool]]:
    """Each personal pronoun that is resolved, with its answer and whether that is right."""
    assert parsed.tree is not None
    syntax = Syntax(parsed, parsed.tree, Rolesets())
    for token, tag in enumerate(syntax.tags):
        pronoun = range(token, token + 1)
        if tag.startswith("PRP") and (answer := resolved_heads(pronoun, syntax)[0]) != pronoun:
            named = {
                entity
                for span, entity in entities.items()
                if answer[-1] in span and set(head_of(span, syntax)) & set(answer)
            }
            if named or pronoun in entities:
                yield pronoun, answer, entities.get(pronoun) in named


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--model", default=SHIPPED)
    args = parser.parse_args()

    gold = [annotated for path in args.files for annotated in read(path)]
    predictor = open_predictor(args.model)
    questions = [Document.of(sentence) for sentence, _ in gold]
    answers = predictor.analyse(
        questions, predictor.select(["propbank", "trees"], min_confidence=0)
    )
    counts = Counter(
        is_right
        for (_, entities), answer in zip(gold, answers, strict=True)
        for *_, is_right in judged(answer.sentences[0], entities)
    )
    print(f"{counts[True]} of {counts.total()} resolved pronouns are right")


if __name__ == "__main__":
    main()

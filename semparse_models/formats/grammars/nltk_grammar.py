"""Grammars in NLTK's notation, as in `NP -> Det Noun [0.8] | 'it' [0.2]`."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import IO

import numpy as np

from semparse_models.errors import InputError, located
from semparse_models.files import read_lines
from semparse_models.formats.grammars.berkeley import checked_grammar, read_weight
from semparse_models.grammar.grammar import Grammar, State
from semparse_models.grammar.normal_form import LongRule, binarised_rules, unbinarised_rules

_SYMBOL = r"[\w/](?:(?!->)[\w/^<>-])*"
_TOKEN = re.compile(
    rf"""\s*(?:(?P<symbol>{_SYMBOL})|(?P<word>"[^"]+"|'[^']+')|\[(?P<weight>[^][]*)\]"""
    r"|(?P<mark>->|\|)|(?P<comment>#.*)|(?P<other>\S))"
)
_START = re.compile(rf"\s*%\s*start\s+({_SYMBOL})\s*(#.*)?")
#: A character that NLTK's symbols cannot hold is written as its code point in hexadecimal, so
#: `PRP$` becomes `PRP/24/`.
_ESCAPED = re.compile(r"/([0-9a-f]{2,5})/")
_UNWRITABLE = re.compile(r"^\W|[^\w^<>-]|(?<=-)>")


def _state(name: str) -> State:
    return _ESCAPED.sub(lambda match: chr(int(match[1], 16)), name), 0


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    """A line that ends in a backslash goes on in the next."""
    first_number, joined = 0, ""
    for number, line in read_lines(path):
        first_number, joined = first_number or number, joined + line.strip()
        if joined.endswith("\\") and not joined.startswith("#"):
            joined = joined[:-1] + " "
        else:
            yield first_number, joined
            first_number, joined = 0, ""
    yield first_number, joined


def _alternatives(line: str) -> Iterator[tuple[State, tuple[State | str, ...], float | None]]:
    tokens = [
        (match.lastgroup, match[match.lastgroup or 0])
        for match in _TOKEN.finditer(line)
        if not match["comment"]
    ]
    if not tokens:
        return
    if tokens[0][0] != "symbol" or tokens[1:2] != [("mark", "->")]:
        raise InputError(f"a rule is like `S -> NP VP [0.5]`, not {line[:80]!r}")
    children: list[State | str] = []
    weight = None
    for kind, text in [*tokens[2:], ("mark", "|")]:
        if (kind, text) == ("mark", "|"):
            if not children:
                raise InputError("a rule with nothing on its right is not supported; remove it")
            yield _state(tokens[0][1]), tuple(children), weight
            children, weight = [], None
        elif weight is not None or kind in ("mark", "other"):
            raise InputError(
                f"{text!r} is out of place; quote a word, and end a rule with its weight"
            )
        elif kind == "weight":
            weight = read_weight(text)
        else:
            children.append(_state(text) if kind == "symbol" else text[1:-1])


def read(path: Path) -> Grammar:
    """Reads a grammar. The start symbol is the first rule's parent, unless `%start` names one.

    If no rule has a weight, the rules of each parent are equally likely.
    """
    start, rules = None, []
    for number, line in _lines(path):
        with located(path, number):
            if declared := _START.fullmatch(line):
                start = number, _state(declared[1])
            else:
                rules += [(number, *alternative) for alternative in _alternatives(line)]
    if not rules:
        raise InputError("there is no rule, and so no start symbol", path, 1)
    parents = Counter(parent for _, parent, _, _ in rules)
    number, symbol = start or rules[0][:2]
    if symbol not in parents:
        raise InputError(f"the start symbol {symbol[0]} has no rule", path, number)
    for number, _, children, weight in rules:
        if (weight is None) != (rules[0][3] is None):
            raise InputError("give a weight to every rule, or to none", path, number)
        for child in children:
            if not isinstance(child, str) and child not in parents:
                raise InputError(f"{child[0]} has no rule; if it is a word, quote it", path, number)
    weighted = [
        LongRule(parent, children, 1 / parents[parent] if weight is None else weight)
        for _, parent, children, weight in rules
    ]
    with located(path):
        return checked_grammar(symbol[0], binarised_rules(weighted))


def write(grammar: Grammar, stream: IO[str]) -> None:
    """Writes each substate as a separate symbol, such as `NP^3`.

    Each parent's weights are normalised, since NLTK needs them to sum to 1.
    """
    is_split = dict(zip(grammar.symbols, grammar.sizes > 1, strict=True))

    def spelt(item: State | str) -> str:
        if isinstance(item, str):
            return f'"{item}"' if "'" in item else f"'{item}'"
        name = _UNWRITABLE.sub(lambda match: f"/{ord(match[0]):02x}/", item[0])
        return f"{name}^{item[1]}" if is_split[item[0]] else name

    rules = [
        rule
        for rule in unbinarised_rules(list(grammar.productions()))
        if all(map(_is_writable, rule.children))
    ]
    totals: Counter[State] = Counter()
    for parent, _, weight in rules:
        totals[parent] += weight  # type: ignore[assignment]
    stream.write(f"%start {spelt(grammar.states[0])}\n")
    for parent, children, weight in sorted(rules, key=lambda rule: rule.parent):
        # NLTK cannot read a number with an exponent.
        number = np.format_float_positional(weight / totals[parent], trim="0")
        stream.write(f"{spelt(parent)} -> {' '.join(map(spelt, children))} [{number}]\n")


def _is_writable(child: State | str) -> bool:
    """The notation has no escapes, so a word with both kinds of quote has to be left out."""
    return not (isinstance(child, str) and (not child or "\n" in child or {"'", '"'} <= set(child)))

"""The Berkeley Parser's text grammars: the files `.grammar`, `.lexicon`, `.splits` and `.words`."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import groupby
from pathlib import Path

import numpy as np

from semparse_models.errors import InputError, located
from semparse_models.files import atomic_write_path, open_for_writing, read_lines
from semparse_models.formats.corpora.brackets import SEPARATOR, escape, unescape
from semparse_models.grammar.chains import best_paths, check_cycles, closure
from semparse_models.grammar.grammar import Grammar, Production, State
from semparse_models.grammar.rules import NONE
from semparse_models.structures.tree import ROOTS

SUFFIXES = (".grammar", ".lexicon", ".splits", ".words")
MAX_SUBSTATES = 256

_START = "ROOT"
_FIELD = re.compile(r"\S+", re.ASCII)
_STATE = re.compile(r"(.+)_(\d+)", re.ASCII)
_WORD = re.compile(r"\s*(\S+)\s+(\S+)\s+\[([^][]*)\]\s*", re.ASCII)
_SIGNATURE = re.compile(r"UNK(-(INITC|KNOWNLC|CAPS|LC|NUM|DASH|[a-z]+))*(~.+)?")


def files_of(prefix: str | Path) -> list[Path]:
    """The path for each of `SUFFIXES`, or its gzipped form if only that exists.

    `prefix` is the files' shared name, or the path of any one of them.
    """
    stem = re.sub(rf"({'|'.join(map(re.escape, SUFFIXES))})(\.gz)?$", "", str(prefix))
    pairs = ((Path(stem + suffix), Path(f"{stem}{suffix}.gz")) for suffix in SUFFIXES)
    return [
        gzipped if gzipped.exists() and not plain.exists() else plain for plain, gzipped in pairs
    ]


def read_weight(text: str) -> float:
    try:
        weight = float(text)
    except ValueError:
        raise InputError(f"{text.strip()!r} is not a number") from None
    if not 0 <= weight < math.inf:
        raise InputError(f"a weight is a finite number that is not negative, unlike {text.strip()}")
    return weight


def _state(text: str) -> State:
    if not (match := _STATE.fullmatch(text)):
        raise InputError(f"{text!r} is not a symbol with its substate, such as NP_0")
    if len(match[2]) > 3 or int(match[2]) >= MAX_SUBSTATES:
        raise InputError(f"{text} is over the limit of {MAX_SUBSTATES} substates")
    return match[1], int(match[2])


def _rules(path: Path) -> list[Production]:
    states: dict[str, State] = {}
    rules: dict[tuple[State, ...], Production] = {}
    for number, line in read_lines(path):
        try:
            if not (fields := _FIELD.findall(line)):
                continue
            if len(fields) not in (4, 5) or fields.pop(1) != "->":
                raise InputError(f"a rule is like `S_0 -> NP_1 VP_0 0.5`, not {line[:80]!r}")
            for field in fields[:-1]:
                if field not in states:
                    states[field] = _state(field)
            rule_states = tuple(states[field] for field in fields[:-1])
            if rule_states in rules:
                raise InputError("this rule is given twice")
            rules[rule_states] = Production(
                rule_states[0], rule_states[1:], read_weight(fields[-1])
            )
        except InputError as error:
            raise InputError(error.problem, path, number) from None
    if not any(rule_states[0] == (_START, 0) for rule_states in rules):
        raise InputError(f"no rule has the start symbol {_START}_0 on its left", path, 1)
    return list(rules.values())


def _without_unary_closure(rules: Sequence[Production]) -> list[Production]:
    """Undoes the transitive closure under which the files store their unary rules.

    A unary rule is left out if it leads from a state to itself, or is the product of two others.
    """
    unary = [rule for rule in rules if len(rule.children) == 1 and rule.children != (rule.parent,)]
    below: dict[object, dict[object, float]] = defaultdict(dict)
    for parent, children, weight in unary:
        below[parent][children[0]] = weight

    def is_product_of_two(rule: Production) -> bool:
        child = rule.children[0]
        return any(
            math.isclose(first_weight * below[middle].get(child, -1), rule.weight, rel_tol=1e-9)
            for middle, first_weight in below[rule.parent].items()
            if middle in below and first_weight
        )

    binary = [rule for rule in rules if len(rule.children) == 2]
    return binary + [rule for rule in unary if not is_product_of_two(rule)]


def _words(path: Path) -> Iterator[Production]:
    for number, line in read_lines(path):
        if line.strip():
            with located(path, number):
                if not (match := _WORD.fullmatch(line)):
                    raise InputError(f"an entry is like `NN dog [0.1, 0.2]`, not {line[:80]!r}")
                weights = [read_weight(text) for text in match[3].split(",")]
                _state(f"{match[1]}_{len(weights) - 1}")  # Checks the limit on substates.
            word = unescape(match[2])
            for substate, weight in enumerate(weights):
                yield Production((match[1], substate), word, weight)


def _ancestors(path: Path) -> dict[State, list[int]]:
    """Reads `.splits`: for each state, the substate that it was part of before each split."""
    ancestors = {}
    for number, line in read_lines(path):
        if fields := _FIELD.findall(line):
            stack: list[int] = []
            nodes = re.findall(r"(\(?)\s*(\d{1,3})\s*([)\s]*)", " ".join(fields[1:]))
            for opens, substate, closes in nodes:
                if opens:
                    stack.append(int(substate))
                else:
                    ancestors[fields[0], int(substate)] = stack.copy()
                    stack = stack[: len(stack) - closes.count(")")]
            if stack or len(fields) < 2:
                raise InputError("a line is like `NP (0 (0 0 1) (1 2))`", path, number)
    return ancestors


def checked_grammar(start: str, productions: Sequence[Production]) -> Grammar:
    """Builds a grammar, and checks that no cycle of unary rules has a weight of 1 or more.

    A word that is spelt like an unknown-word signature, such as `UNK-LC-s`, is read as a signature.
    """
    spellings = {rule.children for rule in productions if isinstance(rule.children, str)}
    unknown = set(filter(_SIGNATURE.fullmatch, spellings))
    known = [rule for rule in productions if rule.children not in unknown]
    grammar = Grammar.from_productions(
        start, known, [rule for rule in productions if rule.children in unknown]
    )
    check_cycles(grammar)
    return grammar


def read(prefix: str | Path) -> Grammar:
    """Reads a grammar. The `.splits` file is optional.

    Without it, coarse-to-fine pruning has no level between the coarsest and the finest.
    """
    rules_file, lexicon_file, splits_file, _ = files_of(prefix)
    rules, entries = _without_unary_closure(_rules(rules_file)), list(_words(lexicon_file))
    if not entries:
        raise InputError("the lexicon has no word", lexicon_file, 1)
    with located(rules_file):
        grammar = checked_grammar(_START, rules + entries)
    if not splits_file.exists():
        return grammar
    with located(splits_file):
        return grammar.with_ancestors(_ancestors(splits_file))


def _format_splits(lineages: Sequence[Sequence[int]]) -> str:
    if len(lineages[0]) == 1:
        return " ".join(str(substate) for (substate,) in lineages)
    branches = groupby(sorted(map(tuple, lineages)), key=lambda lineage: lineage[0])
    return " ".join(
        f"({name} {_format_splits([lineage[1:] for lineage in group])})" for name, group in branches
    )


def _contents(grammar: Grammar) -> Iterator[Iterator[str]]:
    """The lines of each file in turn, in the order of `SUFFIXES`."""
    symbols = [_START, *grammar.symbols[1:]]
    if grammar.labels[0] not in ROOTS or _START in grammar.symbols[1:]:
        raise InputError(
            f"the start symbol is {grammar.symbols[0]}, not ROOT or TOP; use --to nltk"
        )
    names = [
        f"{symbols[symbol]}_{substate}"
        for symbol, size in enumerate(grammar.sizes)
        for substate in range(size)
    ]
    rules = grammar.binary + closure(grammar, best_paths(grammar), best=True).rules
    entries = np.flatnonzero(rules.weights)
    pairs = zip(rules.states.T[entries].tolist(), rules.weights[entries].tolist(), strict=True)

    def rule_line(parent: int, children: list[int], weight: float) -> str:
        right_side = " ".join(names[child] for child in children if child != NONE)
        return f"{names[parent]} -> {right_side} {weight!r}"

    yield (rule_line(parent, children, weight) for (parent, *children), weight in pairs)
    lexicon = grammar.lexicon
    spellings = [escape(word, SEPARATOR) for word in (*lexicon.words, *lexicon.signatures)]
    weights = np.split(lexicon.rules.weights, lexicon.rules.offsets[1:-1])
    words = zip(lexicon.rules.symbols[:, 0], lexicon.rows, weights, strict=True)
    yield (
        f"{symbols[tag]} {spellings[row]} {by_substate.tolist()}" for tag, row, by_substate in words
    )
    lineages = zip(grammar.states, grammar.ancestors.T.tolist(), strict=True)
    yield (
        f"{symbol}\t{_format_splits([[*lineage, substate] for (_, substate), lineage in group])}"
        for symbol, group in groupby(list(lineages)[1:], key=lambda pair: pair[0][0])
    )
    yield iter(spellings[: len(lexicon.words)])


def write(grammar: Grammar, prefix: str | Path) -> None:
    with ExitStack() as files:
        for path, lines in zip(files_of(prefix), _contents(grammar), strict=True):
            with open_for_writing(files.enter_context(atomic_write_path(path))) as stream:
                stream.writelines(f"{line}\n" for line in lines)

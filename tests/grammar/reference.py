"""Readable and slow: every derivation of a sentence, and CKY as a textbook has it."""

import math
from collections import defaultdict
from functools import cache
from itertools import product
from typing import NamedTuple

from semparse_models.grammar.grammar import Grammar, Production, label_of
from semparse_models.structures import Tree

START = "TOP", 0


class Derivation(NamedTuple):
    weight: float
    uses: tuple  # (production, start, end), from the top down


def random_productions(random, sizes=(2, 1, 3, 2), cycles=False, density=0.5):
    """Over the phrases A and B, the tags c and d, and the words x and y."""
    states = [(name, n) for name, size in zip("ABcd", sizes, strict=True) for n in range(size)]
    phrases, tags = states[: sum(sizes[:2])], states[sum(sizes[:2]) :]
    shapes = [(p, pair) for p in phrases for pair in product(states, states)]
    shapes += [(p, (c,)) for p in phrases for c in states if cycles or c[0] > p[0]]
    shapes = [shape for shape in shapes if random.random() < density]
    shapes += [(START, (p,)) for p in phrases] + [(t, word) for t in tags for word in "xy"]
    shapes += [(state, "x") for state in phrases if state[0] == "B"]
    weights, totals = random.random(len(shapes)) ** 3, defaultdict(float)
    for (parent, _), weight in zip(shapes, weights, strict=True):
        totals[parent] += weight
    return [Production(p, c, w / totals[p]) for (p, c), w in zip(shapes, weights, strict=True)]


def grammar_of(productions):
    return Grammar.from_productions("TOP", productions)


def derivations(productions, words):
    """The grammar has no unary cycle."""

    @cache
    def under(state, start, end):
        found = []
        for rule in (own for own in productions if own.parent == state):
            use = ((rule, start, end),)
            if isinstance(rule.children, str):
                found += [Derivation(rule.weight, use)] * (
                    [rule.children] == list(words[start:end])
                )
            elif len(rule.children) == 1:
                below = under(rule.children[0], start, end)
                found += [Derivation(rule.weight * weight, use + uses) for weight, uses in below]
            else:
                found += [
                    Derivation(
                        rule.weight * left.weight * right.weight, use + left.uses + right.uses
                    )
                    for split in range(start + 1, end)
                    for left in under(rule.children[0], start, split)
                    for right in under(rule.children[1], split, end)
                ]
        return found

    return under(START, 0, len(words))


def tree_of(derivation, words):
    chains, tags = defaultdict(list), []
    for rule, start, end in derivation.uses[1:]:
        if isinstance(rule.children, str):
            tags.append(rule.parent[0])
        elif label := label_of(rule.parent[0]):
            chains[start, end].append(label)
    joined = {span: " ".join(labels) for span, labels in chains.items()}
    return Tree.from_chains(joined, tuple(tags), tuple(words))


def cky(productions, words, plus):
    """The log weight of the sentence, with `max` or `sum` for `plus`."""
    chart = {}
    for width in range(1, len(words) + 1):
        for start in range(len(words) - width + 1):
            end, bottom = start + width, defaultdict(float)
            for parent, children, weight in productions:
                if isinstance(children, str) and [children] == list(words[start:end]):
                    bottom[parent] = plus([bottom[parent], weight])
                for split in (
                    range(start + 1, end) if children[1:] and not isinstance(children, str) else ()
                ):
                    below = chart[start, split][children[0]] * chart[split, end][children[1]]
                    bottom[parent] = plus([bottom[parent], weight * below])
            top = bottom
            for _ in range(100):  # Around any unary cycle, until nothing changes.
                last, top = top, bottom.copy()
                for parent, children, weight in productions:
                    if len(children) == 1 and not isinstance(children, str):
                        top[parent] = plus([top[parent], weight * last[children[0]]])
            chart[start, end] = top
    total = chart[0, len(words)][START]
    return math.log(total) if total else -math.inf

"""Grammars in and out of archives, and what their latent symbols learned."""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from allennlp.commands import Subcommand
from overrides import overrides

from semparse_cli.archiving import check_output, write_archive
from semparse_cli.output import results_to
from semparse_models.data.vocabulary import JointVocabulary
from semparse_models.errors import InputError
from semparse_models.formats import berkeley, nltk_grammar
from semparse_models.formats.table import printable
from semparse_models.grammar.grammar import Grammar
from semparse_models.grammar.rules import NONE
from semparse_models.models.grammar_model import GrammarModel
from semparse_models.models.inclusion import grammars_in
from semparse_models.structures import Ontology

_FORMATS = ["berkeley", "nltk"]
_CONFIG = {
    "dataset_reader": {"type": "multitask", "readers": {"trees": {"type": "treebank"}}},
    "vocabulary": {"type": "joint"},
    "data_loader": {"type": "mixed", "batch_words": GrammarModel.batch_words, "shuffle": False},
    "model": {"type": "grammar_parser", "tree_decoder": {"type": "cky"}},
    "evaluation": {"batch_serializer": {"type": "jsonl"}},
}


@Subcommand.register("grammar")
class GrammarCommand(Subcommand):
    @overrides(check_signature=False)
    def add_subparser(self, parser: Any) -> argparse.ArgumentParser:
        subparser: argparse.ArgumentParser = parser.add_parser(self.name, description=__doc__)
        actions = subparser.add_subparsers(metavar="ACTION", required=True)
        reading = actions.add_parser("import", help="make an archive of a text grammar")
        reading.add_argument(
            "source", metavar="PREFIX", help="of Berkeley's files, or an NLTK file"
        )
        reading.add_argument("--from", dest="format", choices=_FORMATS, help="by default, by name")
        reading.add_argument("--output", metavar="ARCHIVE", required=True, type=Path)
        reading.set_defaults(func=_import)
        writing = actions.add_parser("export", help="write an archive's grammar as text")
        showing = actions.add_parser("show", help="list each substate's likeliest words or rules")
        for action in (writing, showing):
            action.add_argument("archive", metavar="ARCHIVE")
            action.add_argument("--member", type=int, default=1, help="of a product of grammars")
        writing.add_argument(
            "--to", dest="format", choices=_FORMATS, help="berkeley if it has substates"
        )
        writing.add_argument(
            "--output", metavar="PREFIX", help="for nltk a file, or standard output"
        )
        writing.set_defaults(func=_export)
        showing.add_argument("symbols", metavar="SYMBOL", nargs="*", help="the default is all")
        showing.add_argument("--top", type=int, default=5, help="how many for each substate")
        showing.set_defaults(func=_show)
        return subparser


def _import(args: argparse.Namespace) -> None:
    source, files = (
        Path(args.source).expanduser(),
        berkeley.files_of(Path(args.source).expanduser()),
    )
    is_nltk = (source.is_file() or args.source == "-") and source not in files
    check_output(args.output, source, *files)
    vocab = JointVocabulary(Ontology(), {})
    read = {"nltk": nltk_grammar.read, "berkeley": berkeley.read}[args.format or _FORMATS[is_nltk]]
    vocab.grammars = [read(source)]
    write_archive(GrammarModel(vocab), _CONFIG, args.output)


def _chosen(args: argparse.Namespace) -> Grammar:
    grammars = grammars_in(args.archive)
    if not 1 <= args.member <= len(grammars):
        raise InputError(f"--member is from 1 to {len(grammars)} here, not {args.member}")
    return grammars[args.member - 1]


def _export(args: argparse.Namespace) -> None:
    grammar = _chosen(args)
    if args.format == "nltk" or not (args.format or grammar.cycles):
        with results_to(args.output, args.archive) as stream:
            nltk_grammar.write(grammar, stream)
        return
    if args.output is None:
        raise InputError("a Berkeley grammar is four files; give --output PREFIX, or --to nltk")
    for path in berkeley.files_of(args.output):
        check_output(path, args.archive)
    berkeley.write(grammar, args.output)


def _descriptions(grammar: Grammar, symbols: list[str], top: int) -> Iterator[str]:
    is_split = np.repeat(grammar.sizes > 1, grammar.sizes)
    names = [
        f"{s}_{n}" if split else s for (s, n), split in zip(grammar.states, is_split, strict=True)
    ]
    lexicon = grammar.lexicon
    rules, is_word = (
        grammar.binary + grammar.unary + lexicon.rules,
        lexicon.places[0] < len(lexicon.words),
    )
    first_word = len(rules.weights) - len(is_word)
    shown = np.flatnonzero(rules.weights * np.append(np.ones(first_word), is_word))
    order = shown[np.lexsort([-rules.weights[shown], rules.states[0, shown]])]
    firsts = np.searchsorted(rules.states[0, order], np.arange(len(names) + 1))

    def spelt(entry: int) -> str:
        if entry >= first_word:
            return str(lexicon.words[lexicon.rows[lexicon.rules.owners[entry - first_word]]])
        return " ".join(names[own] for own in rules.states[1:, entry] if own != NONE)

    for state in (n for name in symbols for n, own in enumerate(grammar.states) if own[0] == name):
        best = [
            (rules.weights[e], spelt(e)) for e in order[firsts[state] : firsts[state + 1]][:top]
        ]
        listing = " | ".join(f"{text} {weight:.2g}" for weight, text in best)
        yield f"{printable(names[state]):10} {printable(listing)}"


def _show(args: argparse.Namespace) -> None:
    if args.top < 1:
        raise InputError(f"--top must be 1 or more, not {args.top}")
    grammar = _chosen(args)
    for symbol in (own for own in args.symbols if own not in grammar.symbols):
        raise InputError(f"the grammar has no symbol {symbol!r}; give none to see them all")
    binary, unary = (np.count_nonzero(rules.weights) for rules in (grammar.binary, grammar.unary))
    print(
        f"{len(grammar.symbols):,} symbols, {len(grammar.states):,} states, {binary:,} binary and "
        f"{unary:,} unary rules, {len(grammar.lexicon.words):,} words"
    )
    for line in _descriptions(grammar, args.symbols or list(grammar.symbols), args.top):
        print(line)

"""`allennlp grammar`: grammars in and out of archives, and what their latent symbols learned."""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from semparse_cli.framework import add_plugin_option, in_framework
from semparse_cli.output import check_output_file, results_to
from semparse_models.archives.writing import write_archive
from semparse_models.data.vocabulary import JointVocabulary
from semparse_models.decoders.stored_grammars import grammars_in
from semparse_models.errors import InputError
from semparse_models.formats.grammars import berkeley, nltk_grammar
from semparse_models.formats.terminal import printable
from semparse_models.grammar.grammar import Grammar
from semparse_models.grammar.rules import NONE
from semparse_models.models.grammar_model import GrammarModel

_FORMATS = ["berkeley", "nltk"]
_CONFIG = {
    "dataset_reader": {"type": "multitask", "readers": {"trees": {"type": "treebank"}}},
    "vocabulary": {"type": "joint"},
    "data_loader": {"type": "mixed", "batch_words": GrammarModel.batch_words, "shuffle": False},
    "model": {"type": "grammar_parser", "tree_decoder": {"type": "cky"}},
    "evaluation": {"batch_serializer": {"type": "jsonl"}},
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(metavar="ACTION", required=True)
    reading = actions.add_parser("import", help="make an archive of a text grammar")
    reading.add_argument("source", metavar="PREFIX", help="of Berkeley's files, or an NLTK file")
    reading.add_argument("--from", dest="format", choices=_FORMATS, help="by default, by name")
    reading.add_argument("--output", metavar="ARCHIVE", required=True, type=Path)
    reading.set_defaults(action=_import)
    writing = actions.add_parser("export", help="write an archive's grammar as text")
    showing = actions.add_parser("show", help="list each substate's likeliest words or rules")
    for action in (writing, showing):
        action.add_argument("archive", metavar="ARCHIVE")
        action.add_argument("--member", type=int, default=1, help="of a product of grammars")
    writing.add_argument(
        "--to", dest="format", choices=_FORMATS, help="berkeley if it has substates"
    )
    writing.add_argument("--output", metavar="PREFIX", help="for nltk a file, or standard output")
    writing.set_defaults(action=_export)
    showing.add_argument("symbols", metavar="SYMBOL", nargs="*", help="the default is all")
    showing.add_argument("--top", type=int, default=5, help="how many for each substate")
    showing.set_defaults(action=_show)
    add_plugin_option(parser)


def run(args: argparse.Namespace) -> None:
    with in_framework(args.include_package):
        args.action(args)


def _import(args: argparse.Namespace) -> None:
    source = Path(args.source).expanduser()
    berkeley_files = berkeley.files_of(source)
    check_output_file(args.output, source, *berkeley_files)
    is_one_file = (source.is_file() or args.source == "-") and source not in berkeley_files
    is_nltk = args.format == "nltk" if args.format else is_one_file
    grammar = nltk_grammar.read(source) if is_nltk else berkeley.read(source)
    model = GrammarModel(JointVocabulary())
    model.use([grammar])
    write_archive(model, _CONFIG, args.output)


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
        check_output_file(path, args.archive)
    berkeley.write(grammar, args.output)


def _descriptions(grammar: Grammar, symbols: list[str], top: int) -> Iterator[str]:
    """A line for each state of the symbols, with its likeliest rules or words."""
    is_split = np.repeat(grammar.sizes > 1, grammar.sizes)
    names = [
        f"{symbol}_{substate}" if split else symbol
        for (symbol, substate), split in zip(grammar.states, is_split, strict=True)
    ]
    lexicon = grammar.lexicon
    rules = grammar.binary + grammar.unary + lexicon.rules
    is_word = lexicon.places[0] < len(lexicon.words)  # The lexicon's other entries are signatures.
    first_word = len(rules.weights) - len(is_word)
    shown = np.flatnonzero(rules.weights * np.append(np.ones(first_word), is_word))
    order = shown[np.lexsort([-rules.weights[shown], rules.states[0, shown]])]
    firsts = np.searchsorted(rules.states[0, order], np.arange(len(names) + 1))

    def right_side(entry: int) -> str:
        if entry >= first_word:
            return str(lexicon.words[lexicon.rows[lexicon.rules.owners[entry - first_word]]])
        return " ".join(names[child] for child in rules.states[1:, entry] if child != NONE)

    for wanted in symbols:
        for state, (symbol, _) in enumerate(grammar.states):
            if symbol == wanted:
                best = order[firsts[state] : firsts[state + 1]][:top]
                listing = (f"{right_side(entry)} {rules.weights[entry]:.2g}" for entry in best)
                yield f"{printable(names[state]):10} {printable(' | '.join(listing))}"


def _show(args: argparse.Namespace) -> None:
    if args.top < 1:
        raise InputError(f"--top must be 1 or more, not {args.top}")
    grammar = _chosen(args)
    for symbol in args.symbols:
        if symbol not in grammar.symbols:
            raise InputError(f"the grammar has no symbol {symbol!r}; give none to see them all")
    binary, unary = (np.count_nonzero(rules.weights) for rules in (grammar.binary, grammar.unary))
    print(
        f"{len(grammar.symbols):,} symbols, {len(grammar.states):,} states, {binary:,} binary and "
        f"{unary:,} unary rules, {len(grammar.lexicon.words):,} words"
    )
    for line in _descriptions(grammar, args.symbols or list(grammar.symbols), args.top):
        print(line)

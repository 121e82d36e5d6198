"""Analysed sentences that are written out, so that the rules are tested apart from any model."""

import re
from dataclasses import replace

from semparse_models.events.syntax import Syntax
from semparse_models.formats.corpora.brackets import parse_tree, sentence_under
from semparse_models.structures import Argument, Frame
from semparse_models.structures.rolesets import Rolesets


def analysed(brackets, *propositions):
    """In the brackets, `word/TAG` is a leaf.

    A proposition is a roleset, its predicate's word, and a dictionary from roles to their words.
    """
    sentence = sentence_under(parse_tree(re.sub(r"([^\s()]+)/([^\s()]+)", r"(\2 \1)", brackets)))
    frames = [
        Frame(tuple(span_of(word, sentence)), roleset, arguments=arguments(roles, sentence))
        for roleset, word, roles in propositions
    ]
    return sentence.with_annotation("propbank", tuple(frames))


def typed_with(hyphen, sentence):
    """The sentence, whose text has this for each hyphen and the spaces around it."""
    text = sentence.text.replace(" - ", hyphen)
    starts = tuple(token.start() for token in re.finditer(r"[^\s-]+|-", text))
    return replace(sentence, text=text, starts=starts)


def span_of(words, sentence):
    """The first tokens that spell the words."""
    wanted = tuple(words.split())
    starts = range(len(sentence))
    start = next(at for at in starts if sentence.words[at : at + len(wanted)] == wanted)
    return range(start, start + len(wanted))


def arguments(roles, sentence):
    spans = {role: span_of(words, sentence) for role, words in roles.items()}
    return tuple(Argument(role, span.start, span.stop) for role, span in spans.items())


def syntax_of(sentence):
    return Syntax(sentence, sentence.tree, Rolesets())


def words_at(tokens, sentence):
    return " ".join(sentence.words[token] for token in tokens)

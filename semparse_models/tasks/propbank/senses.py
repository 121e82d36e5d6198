"""Which rolesets a word may have, and the scores by which one is chosen."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from semparse_models.modules.layers import rows, tanh_mlp
from semparse_models.structures import Sentence
from semparse_models.structures.parts import Indices
from semparse_models.structures.rolesets import Roleset, Rolesets, lemma_of_roleset
from semparse_models.text.words import normalize, possible_lemmas, verb_lemma

#: How far after its verb a particle is looked for, as in "gave the old boat back".
_PARTICLE_WINDOW = 8
#: How a roleset's alias fits a predicate, from best to worst. The last is for a guessed roleset.
_PHRASE_FOLLOWS, _PHRASE_IS_NEAR, _ONE_WORD, _PHRASE_IS_ABSENT, _GUESSED = _FITS = range(5)
_PARTS_OF_SPEECH = "vnj"
#: Senses up to this number are told apart, since the commonest sense usually comes first.
_LAST_SENSE = 6
#: How many values each of a candidate's features has.
_FEATURE_SIZES = len(_FITS), 2 ** len(_PARTS_OF_SPEECH), _LAST_SENSE + 1, 2
#: The row of every roleset that training never saw.
_UNSEEN = 0


class Senses(NamedTuple):
    """One predicate's candidate rolesets."""

    names: list[str]
    rows: Indices  # (rolesets, 1 + features): each one's row of vectors, and then its features


def names_for(word: str, rolesets: Rolesets, language: str) -> list[str]:
    lemmas = possible_lemmas(word, language)
    return sorted({name for lemma in lemmas for name in rolesets.starting_with(lemma)})


def _sense_number(name: str) -> int:
    """0 for a sense with no number, such as that of a light verb."""
    sense = name.rpartition(".")[2]
    return min(int(sense), _LAST_SENSE) if sense.isdecimal() and len(sense) < 5 else 0


class _Candidate(NamedTuple):
    """What a word alone says about one of its rolesets."""

    name: str
    #: For each alias that starts with the word, the words that must follow, if any.
    continuations: frozenset[tuple[str, ...]]
    #: Those aliases' parts of speech as bits, its sense's number, and whether the word names it.
    features: tuple[int, int, int]

    @classmethod
    def of(cls, roleset: Roleset, lemmas: set[str]) -> "_Candidate":
        continuations, parts_of_speech = set(), 0
        for alias, part_of_speech in [(lemma_of_roleset(roleset.name), ""), *roleset.aliases]:
            first, *rest = alias.lower().replace(" ", "_").split("_")
            if first in lemmas or alias in lemmas:
                continuations.add(tuple(rest if first in lemmas else ()))
                if part_of_speech and part_of_speech in _PARTS_OF_SPEECH:
                    parts_of_speech |= 1 << _PARTS_OF_SPEECH.index(part_of_speech)
        is_named_after_word = lemma_of_roleset(roleset.name) in lemmas
        features = parts_of_speech, _sense_number(roleset.name), is_named_after_word
        return cls(roleset.name, frozenset(continuations), features)

    def best_fit(self, following: tuple[str, ...]) -> int:
        return min([_fit(rest, following) for rest in self.continuations], default=_GUESSED)


def _fit(rest_of_alias: tuple[str, ...], following: tuple[str, ...]) -> int:
    if not rest_of_alias:
        return _ONE_WORD
    if following[: len(rest_of_alias)] == rest_of_alias:
        return _PHRASE_FOLLOWS
    is_near = rest_of_alias[0] in following and set(rest_of_alias) <= set(following)
    return _PHRASE_IS_NEAR if is_near else _PHRASE_IS_ABSENT


@lru_cache(maxsize=2**12)
def _candidates(inventory: "SenseInventory", word: str, language: str) -> list[_Candidate]:
    lemmas, rolesets = possible_lemmas(word, language), inventory.rolesets
    return [_Candidate.of(rolesets[name], lemmas) for name in names_for(word, rolesets, language)]


@lru_cache(maxsize=2**12)
def _later_words(inventory: "SenseInventory", word: str, language: str) -> set[str]:
    """The words that follow this one in any alias of its rolesets."""
    candidates = _candidates(inventory, word, language)
    return {later for each in candidates for rest in each.continuations for later in rest}


class SenseInventory:
    """Only the `trained` rolesets have vectors. The others are told apart by their features."""

    def __init__(self, rolesets: Rolesets, trained: Sequence[str], language: str) -> None:
        self.rolesets, self.language = rolesets, language
        self.rows = {name: row for row, name in enumerate(trained, _UNSEEN + 1)}

    def __len__(self) -> int:
        return 1 + len(self.rows)

    def senses(self, sentence: Sentence, token: int, also: str | None = None) -> Senses:
        """A lemma that the frame files lack, or have only in phrases, may be `LEMMA.01`.

        `also` is a roleset that must be among them.
        """
        word = sentence.words[token]
        later_words = sentence.words[token + 1 : token + 1 + _PARTICLE_WINDOW]
        following = tuple(map(str.lower, map(normalize, later_words)))
        if _later_words(self, word, self.language).isdisjoint(following):
            # No alias has these words, so dropping them lets more predicates share a cache entry.
            following = ()
        return _senses(self, word, following, also)


@lru_cache(maxsize=2**12)
def _senses(
    inventory: SenseInventory, word: str, following: tuple[str, ...], also: str | None
) -> Senses:
    features = {
        candidate.name: [candidate.best_fit(following), *candidate.features]
        for candidate in _candidates(inventory, word, inventory.language)
    }
    guesses = [also] if also else []
    if all(fit == _PHRASE_IS_ABSENT for fit, *_ in features.values()):
        guesses.append(f"{verb_lemma(word, inventory.language)}.01")
    for name in guesses:
        features.setdefault(name, [_GUESSED, 0, _sense_number(name), True])
    table = [[inventory.rows.get(name, _UNSEEN), *values] for name, values in features.items()]
    return Senses(list(features), np.array(table, np.int64))


class SenseScorer(nn.Module):
    """A roleset scores the product of the predicate's vector with its own and its features'."""

    def __init__(self, input_dim: int, hidden_dim: int, rank: int, rolesets: int) -> None:
        super().__init__()
        self.predicate = tanh_mlp(input_dim, hidden_dim, rank)
        # One more column holds a bias. All start at zero, where no sense is preferred.
        self.rolesets = nn.Parameter(torch.zeros(rolesets, rank + 1))
        self.features = nn.Parameter(torch.zeros(sum(_FEATURE_SIZES), rank + 1))

    def forward(self, predicates: Tensor, senses: Sequence[Senses]) -> Tensor:
        """(predicates, most rolesets), with minus infinity past a predicate's last."""
        counts = [len(candidates.names) for candidates in senses]
        roleset_rows, *features = np.concatenate([candidates.rows for candidates in senses]).T
        vectors = rows(self.rolesets, roleset_rows)
        for first_row, values in zip(np.cumsum([0, *_FEATURE_SIZES]), features, strict=False):
            vectors = vectors + rows(self.features, first_row + values)
        owners = rows(self.predicate(predicates), np.repeat(np.arange(len(senses)), counts))
        scores = (owners * vectors[:, :-1]).sum(dim=1) + vectors[:, -1]
        return pad_sequence(list(scores.split(counts)), batch_first=True, padding_value=-np.inf)

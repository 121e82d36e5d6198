"""The forms of a word that models and lexicons see."""

import unicodedata
from functools import lru_cache

import simplemma
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from semparse_models.structures.spellings import with_plain_brackets
from semparse_models.text.inflections import INFLECTED_PARTS, irregular_base, possible_bases
from semparse_models.text.prefixes import closed_up, split_prefix
from semparse_models.text.visible import unbroken, visible

ENGLISH = "en"
#: How many words each cache holds: enough for most of a text, with a small bound on memory.
CACHED_WORDS = 2**14
_LEGAL_FORMS = {"inc", "corp", "co", "ltd", "llc", "llp", "lp", "plc", "ag", "sa", "nv", "gmbh"}

# The corpora spell quotation marks in different ways, and users in yet others.
_QUOTATION_MARKS = {"``": '"', "''": '"', "`": "'"}
_INFLECTED_TAGS = {"VBD": "v", "VBN": "v", "NNS": "n", "JJR": "a", "JJS": "a"}
_INFLECTED_TAGS |= {"RBR": "adv", "RBS": "adv"}
#: Word processors write the Unicode hyphen and the non-breaking one.
PLAIN_HYPHENS = str.maketrans("\u2010\u2011", "--")
_CHARACTERS = str.maketrans({"“": '"', "”": '"', "‘": "'", "’": "'"}) | PLAIN_HYPHENS


def composed(text: str) -> str:
    """The text in composed form (NFC), as some systems store an accent apart from its letter."""
    return unicodedata.normalize("NFC", text)


def is_company_suffix(word: str) -> bool:
    """Whether it is a legal form that ends a company's name, such as "Ltd" or "S.A."."""
    return word.lower().replace(".", "") in _LEGAL_FORMS


def is_in_dictionary(word: str, language: str) -> bool:
    return language in SUPPORTED_LANGUAGES and simplemma.is_known(word, lang=language)


@lru_cache(maxsize=CACHED_WORDS)
def normalize(word: str) -> str:
    whole = unbroken(visible(word))
    encodable = whole.encode(errors="replace").decode()  # JSON allows a lone surrogate.
    plain = _QUOTATION_MARKS.get(word) or with_plain_brackets(encodable)
    return unicodedata.normalize("NFKC", plain).translate(_CHARACTERS)


def _dictionary_lemma(word: str, language: str) -> str:
    has_lemma = language in SUPPORTED_LANGUAGES and any(map(str.isalpha, word))
    return simplemma.lemmatize(word, lang=language) if has_lemma else word


@lru_cache(maxsize=CACHED_WORDS)
def lemmatize(word: str, tag: str | None = None, language: str = ENGLISH) -> str:
    """A Penn tag, if given, tells `left` the verb from `left` the side.

    In a language that simplemma lacks, a word is its own lemma.
    """
    word = normalize(word)
    if language != ENGLISH:
        return _dictionary_lemma(word, language)
    prefix, rest = split_prefix(word)  # The dictionary would give "release" for "re-leased".
    base = irregular_base(rest.lower(), _INFLECTED_TAGS.get(tag or "", ""))
    return prefix.lower() + (base or _dictionary_lemma(rest, language))


def verb_lemma(word: str, language: str) -> str:
    """Every word that is taken for a predicate gets one, with no space or control character."""
    lemma = "_".join(lemmatize(normalize(word).lower(), "VBD", language).lower().split())
    return "".join(filter(str.isprintable, lemma)) or "_"


def possible_lemmas(word: str, language: str) -> set[str]:
    """The word's part of speech is unknown, so these are its lemmas in all of them."""
    form = normalize(word).lower()
    lemmas = {form, lemmatize(form, None, language).lower(), verb_lemma(word, language)}
    if language == ENGLISH:
        lemmas.update(*(possible_bases(form, part) for part in INFLECTED_PARTS))
        if prefix := split_prefix(form)[0]:
            bases = {lemma.removeprefix(prefix) for lemma in lemmas}
            lemmas |= {closed_up(prefix, bases) + base for base in bases}
    return lemmas

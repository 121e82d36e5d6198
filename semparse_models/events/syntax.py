"""A sentence's tree as linked phrases, which can be climbed from any word."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress

from semparse_models.events.dependents import Dependents
from semparse_models.events.lemmas import predicate_lemma
from semparse_models.structures import Frame, Sentence, Tree
from semparse_models.structures.dependencies import SYNTAX, DependencyTree
from semparse_models.structures.heads import headed_phrases
from semparse_models.structures.mentions import mentions_of
from semparse_models.structures.rolesets import Alias, Role, Roleset, Rolesets
from semparse_models.text.marks import CLOSING_BRACKETS, OPENING_BRACKETS
from semparse_models.text.tokens import as_written
from semparse_models.text.words import normalize

CLAUSE_LABELS = ("S", "SQ", "SINV")
#: Newswire puts tickers in angle brackets.
_OPENING_BRACKETS, _CLOSING_BRACKETS = {*OPENING_BRACKETS, "<"}, {*CLOSING_BRACKETS, ">"}
_QUOTATION_MARKS_AND_PUNCTUATION = {",", ":", ".", "``", "''", "-LRB-", "-RRB-", "HYPH", "NFP"}
_DASH_TAGS = {":", ","}


@dataclass(eq=False)
class Phrase:
    """A node over the tokens from `start` to `end`. A word is a node whose label is its tag."""

    label: str
    start: int
    end: int
    #: The token of its head word.
    head: int
    children: list["Phrase"] = field(default_factory=list, repr=False)
    parent: "Phrase | None" = field(default=None, repr=False)

    @property
    def tokens(self) -> range:
        return range(self.start, self.end)

    @property
    def is_verb(self) -> bool:
        return self.label.startswith("VB")

    @property
    def is_punctuation(self) -> bool:
        return self.label in _QUOTATION_MARKS_AND_PUNCTUATION

    def ancestors(self) -> Iterator["Phrase"]:
        """From its parent up to the root."""
        phrase = self.parent
        while phrase:
            yield phrase
            phrase = phrase.parent

    def is_under(self, *labels: str) -> bool:
        """Whether its parent has one of the labels."""
        return self.parent is not None and self.parent.label in labels

    def earlier_siblings(self) -> list["Phrase"]:
        siblings = self.parent.children if self.parent else []
        return [sibling for sibling in siblings if sibling.end <= self.start]

    def later_siblings(self) -> list["Phrase"]:
        siblings = self.parent.children if self.parent else []
        return [sibling for sibling in siblings if sibling.start >= self.end]

    @property
    def object(self) -> "Phrase | None":
        """The first noun phrase after a verb."""
        return next((sibling for sibling in self.later_siblings() if sibling.label == "NP"), None)


class Syntax:
    """What the rules for events ask about a sentence."""

    def __init__(self, sentence: Sentence, tree: Tree, rolesets: Rolesets) -> None:
        self.sentence, self._rolesets = sentence, rolesets
        #: The words in lower case, with one spelling of each quotation mark and bracket.
        self.words = [normalize(word).lower() for word in sentence.words]
        self.is_in_capitals = "".join(map(normalize, sentence.words)).isupper()
        self.tags = tuple(compress(tree.tags, tree.overt))
        self.leaves = [Phrase(tag, token, token + 1, token) for token, tag in enumerate(self.tags)]
        self._propositions = {
            proposition.target[0]: proposition for proposition in sentence.propositions or ()
        }
        self._lemmas: dict[int, str] = {}
        self._link_phrases(tree)
        self.mentions = mentions_of(sentence)

    @cached_property
    def dependents(self) -> Dependents | None:
        tree = self.sentence.annotation(SYNTAX)
        return Dependents(tree) if isinstance(tree, DependencyTree) else None

    def _link_phrases(self, tree: Tree) -> None:
        root, *brackets = (
            Phrase(*phrase.bracket, phrase.head_child.head) for phrase in headed_phrases(tree)
        )
        open_phrases = [root]
        # The sort is stable, so a phrase comes after those above it and before its first word.
        for phrase in sorted([*brackets, *self.leaves], key=lambda phrase: phrase.start):
            while open_phrases[-1].end <= phrase.start:
                open_phrases.pop()
            phrase.parent = open_phrases[-1]
            phrase.parent.children.append(phrase)
            open_phrases.append(phrase)
        for phrase in brackets:
            # A parser takes some headlines for fragments, although they have a subject and a verb.
            labels = [child.label for child in phrase.children]
            if phrase.label == "FRAG" and labels[0] == "NP" and "VP" in labels:
                phrase.label = "S"

    def opens_bracket(self, token: int) -> bool:
        return self.words[token] in _OPENING_BRACKETS

    def closes_bracket(self, token: int) -> bool:
        return self.words[token] in _CLOSING_BRACKETS

    def _joins_words(self, token: int) -> bool:
        """Whether it is a hyphen with no space beside it, which is not tagged as a dash."""
        if not 0 < token < len(self.words) - 1 or self.words[token] != "-":
            return False
        start, end = self.sentence.characters(token, token + 1)
        is_spaced = any(map(str.isspace, self.sentence.text[start - 1 : end + 1]))
        return not is_spaced and self.tags[token] not in _DASH_TAGS

    def compound_around(self, token: int) -> range:
        """The words that hyphens join to this token, with those hyphens."""
        start, end = token, token + 1
        while self._joins_words(start - 1) or self._joins_words(start):
            start -= 1
        while self._joins_words(end) or self._joins_words(end - 1):
            end += 1
        return range(start, end)

    def proposition(self, token: int) -> Frame | None:
        """The proposition whose predicate is this token."""
        return self._propositions.get(token)

    def _roleset(self, token: int) -> Roleset:
        """It is empty for a word that is no predicate, or whose roleset is not known."""
        proposition = self.proposition(token)
        name = (proposition and proposition.name) or ""
        return self._rolesets[name] if name in self._rolesets else Roleset(name)

    def roles(self, token: int) -> Mapping[str, Role]:
        """The numbered roles of the word's roleset."""
        return self._roleset(token).roles

    def description(self, token: int, label: str) -> str | None:
        role = self._roleset(token).role(label)
        return role.description if role else None

    def aliases(self, token: int) -> tuple[Alias, ...]:
        """The lemmas that can express the word's roleset."""
        return self._roleset(token).aliases

    def linked_frames(self, token: int) -> tuple[str, ...]:
        """The frames to which PropBank links the word's roleset."""
        return self._roleset(token).framenet_frames

    def written(self, tokens: range) -> str:
        return as_written(self.sentence, tokens)

    def lemma(self, token: int) -> str:
        """In lower case."""
        if token not in self._lemmas:
            word, tag = self.words[token], self.tags[token]
            self._lemmas[token] = predicate_lemma(word, tag, self._roleset(token), self._rolesets)
        return self._lemmas[token]

    def spelled(self, phrase: Phrase) -> str:
        """The phrase's words in lower case, joined by spaces."""
        return " ".join(self.words[phrase.start : phrase.end])

    def largest_phrase(self, head: int) -> Phrase:
        """The largest phrase that has this head word."""
        phrase = self.leaves[head]
        while phrase.parent and phrase.parent.head == head:
            phrase = phrase.parent
        return phrase

"""Whether the writer presents an event as having happened.

An event's own clause may negate it or leave it open (`cues.py`). So may the clause that it stands
in, whose status is decided first. Where the grammar settles nothing, the model's factuality does.
"""

from semparse_models.events import cue_words, cues
from semparse_models.events.clauses import Clause, Embedding, clause_of, embedding_of, voice_of
from semparse_models.events.cues import Verdict, verdict
from semparse_models.events.syntax import Phrase, Syntax
from semparse_models.structures.statuses import ASSERTED, NEGATED, UNCERTAIN

#: Above this factuality, an event is asserted even if the grammar leaves some doubt.
_SURE = 1.5
#: Below this factuality, an event is uncertain even if the grammar shows no doubt.
_DOUBTFUL = -0.25

_PLAIN = Verdict(ASSERTED)
_OPPOSITES = {ASSERTED: NEGATED, NEGATED: ASSERTED, UNCERTAIN: UNCERTAIN}


def _combined(outer: Verdict, own: Verdict) -> Verdict:
    """Combines the verdict of an event's context with the verdict of its own clause."""
    if outer.status == ASSERTED:
        return own
    if own.status == ASSERTED:
        return outer
    return verdict(UNCERTAIN, outer.cue, own.cue)


class Statuses:
    """The verdicts on the words of one sentence."""

    def __init__(self, syntax: Syntax) -> None:
        self._syntax = syntax
        self._verdicts: dict[int, Verdict] = {}

    def of(self, token: int) -> Verdict:
        # Governors are decided first and in a loop, since a long sentence nests them deeply.
        waiting = [token]
        while (governor := self._governor(waiting[-1])) and governor.head not in self._verdicts:
            if governor.head in waiting:
                break
            waiting.append(governor.head)
        for word in reversed(waiting):
            if word not in self._verdicts:
                self._verdicts[word] = self._decide(self._syntax.leaves[word])
        return self._verdicts[token]

    def _embedding(self, word: Phrase) -> Embedding:
        if self._heads_clause(word):
            return embedding_of(clause_of(word, self._syntax).phrase, self._syntax)
        return embedding_of(self._syntax.largest_phrase(word.head), self._syntax)

    def _governor(self, token: int) -> Phrase | None:
        return self._embedding(self._syntax.leaves[token]).governor

    def _heads_clause(self, word: Phrase) -> bool:
        """A participle before its noun, as in "the stolen car", is a verb that heads none."""
        return word.is_verb and not word.is_under("NP", "NML", "ADJP", "PP")

    def _of_governor(self, embedding: Embedding) -> Verdict:
        return self._verdicts.get(embedding.governor.head, _PLAIN) if embedding.governor else _PLAIN

    def _lemma_of_governor(self, embedding: Embedding) -> str:
        governor = embedding.governor
        if governor is None:
            return ""
        is_adjective = governor.label.startswith("JJ")
        return (
            self._syntax.words[governor.head] if is_adjective else self._syntax.lemma(governor.head)
        )

    def _factuality(self, word: Phrase) -> float | None:
        proposition = self._syntax.proposition(word.head)
        return proposition.factuality if proposition else None

    def _is_rated_sure(self, word: Phrase) -> bool:
        factuality = self._factuality(word)
        return factuality is not None and factuality > _SURE

    def _is_rated_doubtful(self, word: Phrase) -> bool:
        factuality = self._factuality(word)
        return factuality is not None and factuality < _DOUBTFUL

    def _decide(self, word: Phrase) -> Verdict:
        embedding = self._embedding(word)
        if self._heads_clause(word):
            clause = clause_of(word, self._syntax)
            outer = (
                self._by_marker(embedding)
                or self._by_opposition(embedding)
                or self._by_noun_before_infinitive(clause, embedding)
                or self._by_governor(clause, embedding)
            )
            own = cues.own_verdict(clause, self._syntax, self._is_rated_sure(word))
            combined = _combined(outer, own)
            if combined.status == ASSERTED and self._is_rated_doubtful(word):
                return self._doubted(clause, embedding)
            return combined
        return (
            self._by_modifier(word) or self._by_marker(embedding) or self._by_use(word, embedding)
        )

    # Verbs

    def _by_marker(self, embedding: Embedding) -> Verdict | None:
        """For "if" and "without", and their like."""
        tokens = [token for marker in embedding.markers for token in marker.tokens]
        words = [self._syntax.words[token] for token in tokens]
        spellings = {" ".join(words), *words}
        if spellings & cue_words.CONDITIONS:
            return verdict(UNCERTAIN, tokens)
        if spellings & cue_words.EXCLUSIONS:
            is_plain = self._of_governor(embedding).status == ASSERTED
            return verdict(NEGATED if is_plain else UNCERTAIN, tokens)
        return None

    def _by_opposition(self, embedding: Embedding) -> Verdict | None:
        """For "decided against buying" and "warned against selling"."""
        against = [each for each in embedding.markers if self._syntax.spelled(each) == "against"]
        return verdict(UNCERTAIN, against[0].tokens) if against else None

    def _by_noun_before_infinitive(self, clause: Clause, embedding: Embedding) -> Verdict | None:
        """For "signed an agreement to buy", when the tree has the infinitive under the verb."""
        noun = clause.first_verb.start - 1
        if not clause.is_infinitive or noun < 0 or not self._syntax.tags[noun].startswith("NN"):
            return None
        is_prospect = self._syntax.lemma(noun) in cue_words.PROSPECTS
        is_misplaced = embedding.governor is not self._syntax.leaves[noun]
        return verdict(UNCERTAIN, [noun]) if is_prospect and is_misplaced else None

    def _by_governor(self, clause: Clause, embedding: Embedding) -> Verdict:
        if embedding.governor is None:
            return verdict(UNCERTAIN, clause.first_verb.tokens) if clause.is_infinitive else _PLAIN
        if not self._is_complement(clause, embedding):
            return self._of_adjunct(clause, embedding)
        lemma = self._lemma_of_governor(embedding)
        if lemma in cue_words.HEARSAY and embedding.governor.label.startswith("NN"):
            return verdict(UNCERTAIN, embedding.governor.tokens)
        if clause.is_finite and lemma in cue_words.FACTIVES:
            return _PLAIN
        if clause.is_finite and lemma in cue_words.REPORTS:
            reporting = self._of_governor(embedding)
            return _PLAIN if reporting.status == ASSERTED else verdict(UNCERTAIN, reporting.cue)
        if self._is_past_necessity(embedding):
            return self._of_governor(embedding)
        by_class = self._by_class(embedding)
        if by_class and not (clause.is_finite and lemma in cue_words.IMPLICATIVES):
            return by_class
        return self._of_other_complement(clause, embedding)

    def _is_past_necessity(self, embedding: Embedding) -> bool:
        """In "had to sell" the sale took place, as it need not in "has to sell"."""
        governor = embedding.governor
        is_plain = self._of_governor(embedding).status == ASSERTED
        return governor is not None and self._syntax.words[governor.head] == "had" and is_plain

    def _is_complement(self, clause: Clause, embedding: Embedding) -> bool:
        """Whether the clause is its governor's complement, and not a relative clause or adjunct."""
        words = [self._syntax.spelled(marker) for marker in embedding.markers]
        if any(marker.label.startswith("WH") for marker in embedding.markers):
            return False
        if clause.is_finite and embedding.phrase.is_under("NP"):
            noun = self._lemma_of_governor(embedding)
            is_of_listed_noun = noun in cue_words.PROSPECTS or noun in cue_words.HEARSAY
            return words == ["that"] and is_of_listed_noun
        if clause.is_finite:
            return words in ([], ["that"])
        if clause.phrase.label == "VP" and embedding.phrase.is_under("NP"):
            return False
        is_set_off = any(phrase.label == "," for phrase in embedding.phrase.earlier_siblings()[-1:])
        is_circumstance = bool({"after", "by", "while", "when", "before", "since"} & set(words))
        return embedding.phrase.is_under("VP", "ADJP", "NP") and not (is_set_off or is_circumstance)

    def _by_class(self, embedding: Embedding) -> Verdict | None:
        """For a governor whose meaning settles the matter, such as "manage", "fail" or "plan"."""
        if embedding.governor is None:
            return None
        lemma, governing = self._lemma_of_governor(embedding), self._of_governor(embedding)
        if lemma in cue_words.IMPLICATIVES:
            return governing
        if lemma in cue_words.NEGATIVE_IMPLICATIVES:
            # "Did not fail to buy" asserts the buying, but "did not refuse to buy" does not.
            is_open = governing.status == NEGATED and lemma not in ("fail", "forget", "neglect")
            status = UNCERTAIN if is_open else _OPPOSITES[governing.status]
            if status == ASSERTED:
                return _PLAIN
            return verdict(status, governing.cue, embedding.governor.tokens)
        if lemma in cue_words.PROSPECTS:
            return verdict(UNCERTAIN, governing.cue, embedding.governor.tokens)
        return None

    def _of_adjunct(self, clause: Clause, embedding: Embedding) -> Verdict:
        """For a clause that only modifies its governor.

        It is uncertain if it gives a time that is still to come ("after it is sold"). Unless the
        model rates it as sure, it is also uncertain if it gives a purpose ("left to buy milk"), or
        if it is a participle whose main verb is uncertain.
        """
        governing = self._of_governor(embedding)
        times = [
            each for each in embedding.markers if self._syntax.spelled(each) in cue_words.TIMES
        ]
        if times and clause.is_present:
            may_be_habit = self._syntax.spelled(times[0]) in cue_words.HABITUAL_TIMES
            if not (may_be_habit and self._is_rated_sure(clause.verb)):
                return verdict(UNCERTAIN, times[0].tokens)
        if clause.is_infinitive:
            is_sure = self._is_rated_sure(clause.verb) and governing.status == ASSERTED
            return (
                _PLAIN if is_sure else verdict(UNCERTAIN, governing.cue, clause.first_verb.tokens)
            )
        is_shared = not clause.is_finite and not embedding.phrase.is_under("NP")
        if is_shared and governing.status == UNCERTAIN and not self._is_rated_sure(clause.verb):
            return governing
        return _PLAIN

    def _of_other_complement(self, clause: Clause, embedding: Embedding) -> Verdict:
        """For a governor that is in none of the classes."""
        governing, is_sure = self._of_governor(embedding), self._is_rated_sure(clause.verb)
        if governing.status == ASSERTED:
            happened = is_sure or not clause.is_infinitive
        else:
            happened = is_sure and clause.is_finite
        governor = embedding.governor.tokens if embedding.governor else ()
        return _PLAIN if happened else verdict(UNCERTAIN, governing.cue, governor)

    def _doubted(self, clause: Clause, embedding: Embedding) -> Verdict:
        """Only the model doubts the event. Its cue is whatever it hangs from, if anything."""
        if cue := self._of_governor(embedding).cue:
            return Verdict(UNCERTAIN, cue)
        if embedding.governor and self._is_complement(clause, embedding):
            return verdict(UNCERTAIN, embedding.governor.tokens)
        return verdict(UNCERTAIN, *(marker.tokens for marker in embedding.markers))

    # Nouns and adjectives

    def _by_modifier(self, word: Phrase) -> Verdict | None:
        """For "no sale", "the proposed sale" and "the failed sale"."""
        negative = [
            token for span in cues.labelled_negation(word.head, self._syntax) for token in span
        ]
        if word.label.startswith("NN"):
            negative += cues.negative_determiner(word.parent, self._syntax)
        if negative:
            return verdict(NEGATED, negative)
        for modifier in word.earlier_siblings():
            if self._syntax.words[modifier.head] in cue_words.PROSPECTIVE_ADJECTIVES:
                return verdict(UNCERTAIN, modifier.tokens)
            if self._syntax.words[modifier.head] in cue_words.THWARTED_ADJECTIVES:
                return verdict(NEGATED, modifier.tokens)
        return None

    def _by_use(self, word: Phrase, embedding: Embedding) -> Verdict:
        """An adjective after a verb shares its status, and a noun is no surer than its verb."""
        governing = self._of_governor(embedding)
        if not word.label.startswith("NN"):
            return governing if embedding.phrase.is_under("VP", "S", "SQ") else _PLAIN
        words = {self._syntax.spelled(marker) for marker in embedding.markers}
        if words & {*cue_words.TIME_PREPOSITIONS, "despite"}:
            return _PLAIN
        is_subject = embedding.phrase.is_under("S") and not self._is_passive(embedding)
        is_governed = not is_subject and not self._is_rejected_prospect(word, embedding)
        if is_governed and (by_class := self._by_class(embedding)):
            return by_class
        return _PLAIN if governing.status == ASSERTED else verdict(UNCERTAIN, governing.cue)

    def _is_rejected_prospect(self, noun: Phrase, embedding: Embedding) -> bool:
        """In "rejected the offer", the verb does not negate its object: the offer was made."""
        return (
            self._syntax.lemma(noun.head) in cue_words.PROSPECTS
            and self._lemma_of_governor(embedding) in cue_words.NEGATIVE_IMPLICATIVES
        )

    def _is_passive(self, embedding: Embedding) -> bool:
        governor = embedding.governor
        return governor is not None and voice_of(governor.head, self._syntax) == "passive"

"""The nodes that links join: a batch's mentions and quotations, in the order of linking.

A quotation links to its speaker just as a pronoun does, and an "I" inside it links to the
quotation. Links lead backward, so a quotation and its mentions are put after the few words of
narration that follow it, which often name the speaker.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce
from operator import or_
from zlib import crc32

import numpy as np

from semparse_models.modules import layers
from semparse_models.modules.batch import EncodedBatch
from semparse_models.structures.mentions import FORMS, LABELS, PERSON
from semparse_models.structures.parts import Indices
from semparse_models.tasks.coreference.mentions import MentionArrays
from semparse_models.text.quotations import find_quotations
from semparse_models.text.words import CACHED_WORDS, normalize

#: The form of a node that is a quotation.
QUOTATION = len(FORMS)
#: In the place of a quotation's number, for a node that is in none.
NARRATION = -1
#: So many tokens after a quotation may still say who speaks.
_ATTRIBUTION = 15


@lru_cache(maxsize=CACHED_WORDS)
def word_key(word: str) -> int:
    """The same for any case, and with or without a last full stop."""
    return crc32(normalize(word).casefold().removesuffix(".").encode())


@dataclass(frozen=True)
class Nodes:
    """Each array has a row for each node. Positions are rows of the batch's `tokens`."""

    #: A quotation's `heads` are the tokens just outside it.
    mentions: MentionArrays
    #: Its index among the mentions that were given, which the quotations follow.
    sources: Indices
    documents: Indices
    sentences: Indices
    #: The number of the quotation that it is, or is in.
    quotations: Indices
    #: (nodes, 6): the columns of `_word_keys`.
    words: Indices

    def __len__(self) -> int:
        return len(self.sources)


def _bits(keys: Sequence[int]) -> int:
    """A set of words, as a Bloom filter."""
    return reduce(or_, (1 << key % 63 for key in keys), 0)


def _word_keys(words: Sequence[str], first: int, last: int) -> tuple[int, ...]:
    """Its head's first and last words, all its words, its initials, and two sets of words.

    The first set is the head with the modifiers before it, and the second is every word.
    """
    keys = list(map(word_key, words))
    head = words[first : last + 1]
    initials = "".join(word[0] for word in head if word[:1].isupper()) if len(head) > 1 else ""
    return (
        *(keys[first], keys[last], hash(tuple(keys)), word_key(initials)),
        *(_bits(keys[min(first, 1) : last + 1]), _bits(keys)),
    )


def _quotations(document: EncodedBatch) -> Indices:
    """(quotations, 5): its first and last token, the tokens outside those, and where it is put."""
    lengths = np.array([len(sentence) for sentence in document.sentences])
    rows = layers.ranges(np.array([start for _, start in document.placed]), lengths)
    words = [word for sentence in document.sentences for word in sentence.words]
    first, last = np.array(find_quotations(document.sentences), np.int64).reshape(-1, 2).T
    # After `"Go!"`, the words `he said` may have been taken for a sentence of their own.
    is_over = np.array([words[token - 1] == "." for token in last], bool)
    ends = lengths.cumsum()
    sentence = np.searchsorted(ends, last + ~is_over, side="right").clip(max=len(ends) - 1)
    limits = [ends[sentence] - 1, last + _ATTRIBUTION, np.append(first[1:], len(rows)) - 1]
    put_after = np.min(limits, axis=0) if len(first) else first
    tokens = np.column_stack([first, last, first - 1, last + 1, put_after])
    quotations: Indices = rows[tokens.clip(0, len(rows) - 1)]
    return quotations


def nodes_of(batch: EncodedBatch, mentions: MentionArrays) -> Nodes:
    documents = batch.documents()
    quoted = np.concatenate(list(map(_quotations, documents)))
    labels, forms = (np.full(len(quoted), each) for each in (LABELS.index(PERSON), QUOTATION))
    of_quotations = MentionArrays(quoted[:, :2] + [0, 1], labels, forms, quoted[:, 2:4])
    nodes = MentionArrays.joined([mentions, of_quotations])

    starts, ends = nodes.spans.T
    numbers = np.searchsorted(quoted[:, 0], starts, side="right") - 1
    lasts, put_after = (np.append(quoted[:, column], -1)[numbers] for column in (1, 4))
    numbers = np.where(ends - 1 <= lasts, numbers, NARRATION)
    places = np.where(numbers == NARRATION, starts, put_after + 0.5)
    order = np.lexsort([nodes.forms != QUOTATION, -ends, starts, places])
    nodes = nodes.select(order)

    sentence_starts = [start for _, start in batch.placed]
    sentences = np.searchsorted(sentence_starts, nodes.spans[:, 0], side="right") - 1
    sizes = [len(document.placed) for document in documents]
    words = np.zeros((len(order), 6), np.int64)
    is_mention = nodes.forms != QUOTATION
    columns = np.column_stack([sentences, nodes.spans, nodes.heads])[is_mention].tolist()
    keys = []
    for index, start, end, first, last in columns:
        sentence, offset = batch.placed[index]
        span = sentence.words[start - offset : end - offset]
        keys.append(_word_keys(span, first - start, last - start))
    words[is_mention] = np.array(keys, np.int64).reshape(-1, 6)
    document_numbers = np.repeat(np.arange(len(sizes)), sizes)[sentences]
    return Nodes(nodes, order, document_numbers, sentences, numbers[order], words)

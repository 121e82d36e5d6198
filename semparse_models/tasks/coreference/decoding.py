"""From a batch's nodes and links to the mentions and quotations of each sentence."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from more_itertools import map_reduce

from semparse_models.modules.batch import PlacedSentence
from semparse_models.structures.mentions import (
    FORMS,
    GROUP,
    LABELS,
    NAME,
    Entity,
    Mention,
    Mentions,
    Quotation,
)
from semparse_models.tasks.coreference.clustering import Clustering, Links
from semparse_models.tasks.coreference.naming import Member, name_entity
from semparse_models.tasks.coreference.nodes import QUOTATION, Nodes, word_key
from semparse_models.text.tokens import as_written

#: Gives a confidence from a mention's form, its label and the decoder's own probability.
Calibrate = Callable[[str | None, str | None, float], float]

_UNDECIDED = Entity(-1)


class EntityDecoder:
    def __init__(self, placed: Sequence[PlacedSentence], nodes: Nodes) -> None:
        self._placed, self._nodes = placed, nodes
        self._sentences: list[int] = nodes.sentences.tolist()
        self._records = list(self._unlinked_records())
        self._by_sentence = map_reduce(range(len(nodes)), self._sentences.__getitem__)

    def _unlinked_records(self) -> Iterator[Mention | Quotation]:
        """Their tokens count from the start of the sentence in which they begin."""
        columns = (column.tolist() for column in self._nodes.mentions)
        for index, (start, end), label, form, head in zip(self._sentences, *columns, strict=True):
            offset = self._placed[index].start
            if form == QUOTATION:
                yield Quotation(start - offset, end - offset, None)
            else:
                own = None if FORMS[form] == GROUP else (head[0] - offset, head[1] + 1 - offset)
                ends = start - offset, end - offset
                yield Mention(*ends, _UNDECIDED, LABELS[label], FORMS[form], own)

    def _mentions_in(self, sentence: int) -> list[Mention]:
        records = (self._records[node] for node in self._by_sentence.get(sentence, ()))
        return [record for record in records if isinstance(record, Mention)]

    def _holds_another(self, name: Mention, sentence: int) -> bool:
        start, end = name.head or (name.start, name.end)
        return any(
            start < other.start and other.end <= end for other in self._mentions_in(sentence)
        )

    def _member(self, node: int) -> Member:
        record, sentence = self._records[node], self._placed[self._sentences[node]].sentence
        if isinstance(record, Quotation):
            return Member(None, None, "", frozenset(), 1.0)
        parts = [record]
        if record.form == GROUP:
            parts = Mentions.of(self._mentions_in(self._sentences[node])).members(record)
        heads = [part.head for part in parts if part.head]
        texts = (as_written(sentence, range(*head)) for head in heads)
        words = frozenset(word_key(word) for head in heads for word in sentence.words[slice(*head)])
        is_compound = record.form == NAME and self._holds_another(record, self._sentences[node])
        return Member(record.form, record.label, "; ".join(texts), words, 1.0, is_compound)

    def _link_document(
        self, nodes: list[int], links: Iterator[Links], calibrate: Calibrate
    ) -> None:
        first, members = nodes[0], list(map(self._member, nodes))
        clustering = Clustering(first)
        for member in members:
            clustering.add(next(links), member.words if member.form == NAME else None)
        choices, number = clustering.choices, 0
        for places in map_reduce(range(len(nodes)), lambda place: choices[place].entity).values():
            own = [members[at]._replace(probability=choices[at].probability) for at in places]
            if not any(member.form for member in own):
                continue  # These are quotations with no speaker.
            name, entity_type, probabilities = name_entity(own)
            entity = Entity(number := number + 1, name, entity_type)
            for place, member, probability in zip(places, own, probabilities, strict=True):
                is_certain = name is None or member.head == name
                confidence = name and (
                    1.0 if is_certain else calibrate(member.form, member.label, probability)
                )
                self._settle(first + place, entity, confidence or None)

    def _settle(self, node: int, entity: Entity, confidence: float | None) -> None:
        record = self._records[node]
        if isinstance(record, Mention):
            self._records[node] = record._replace(entity=entity, confidence=confidence)
        else:
            self._records[node] = record._replace(speaker=entity, confidence=confidence)

    def _quotations(self) -> dict[int, list[Quotation]]:
        """By sentence. A quotation has a part in each sentence that it reaches."""
        parts: dict[int, list[Quotation]] = {}
        for sentence, record in zip(self._sentences, self._records, strict=True):
            while isinstance(record, Quotation) and record.end > 0:
                length = len(self._placed[sentence].sentence)
                parts.setdefault(sentence, []).append(record._replace(end=min(record.end, length)))
                record = record._replace(start=0, end=record.end - length, is_continued=True)
                sentence += 1
        return parts

    def decode(self, links: Iterator[Links], calibrate: Calibrate) -> list[Mentions]:
        """Each document numbers its entities from 1. `links` come node by node, to save memory."""
        documents = self._nodes.documents.tolist()
        for _, nodes in groupby(range(len(documents)), documents.__getitem__):
            self._link_document(list(nodes), links, calibrate)
        quotations = self._quotations()
        return [
            Mentions.of(self._mentions_in(sentence), quotations.get(sentence, ()))
            for sentence in range(len(self._placed))
        ]

"""What a batch of gold sentences says of mentions and links, and what it leaves open."""

from collections.abc import Iterator

import numpy as np
from torch import Tensor
from torch.nn import functional

from semparse_models.modules import layers
from semparse_models.modules.batch import EncodedBatch
from semparse_models.structures.mentions import FORMS, LABELS, PRONOUN, Mentions, coarse_label
from semparse_models.structures.parts import Indices
from semparse_models.tasks.coreference.links import PRONOUN_CLASSES, LinkScores, Pairs
from semparse_models.tasks.coreference.mentions import UNKNOWN, MentionArrays
from semparse_models.tasks.coreference.nodes import QUOTATION, Nodes


class Supervision:
    def __init__(self, batch: EncodedBatch, annotations: list[Mentions]) -> None:
        self._placed = list(zip(batch.placed, annotations, strict=True))
        table = np.array(list(self._mention_rows()), np.int64).reshape(-1, 7)
        self.mentions = MentionArrays(table[:, :2], table[:, 2], table[:, 3], table[:, 4:6])
        self._entities = table[:, 6]
        #: (tokens, labels): whether all the mentions of that label are marked there.
        self.is_marked = np.zeros((len(batch.tokens), len(LABELS)), bool)
        for (sentence, offset), annotation in self._placed:
            marked = [label in annotation.marked_labels for label in LABELS]
            self.is_marked[offset : offset + len(sentence)] = marked

    def _mention_rows(self) -> Iterator[tuple[int, ...]]:
        for (_, offset), annotation in self._placed:
            for start, end, entity, label, form, head, _ in annotation:
                yield (
                    *(offset + start, offset + end, LABELS.index(coarse_label(label))),
                    UNKNOWN if form is None else FORMS.index(form),
                    *((offset + head[0], offset + head[1] - 1) if head else (UNKNOWN, UNKNOWN)),
                    entity.number,
                )

    def completed(self, predicted: MentionArrays) -> MentionArrays:
        """`predicted` describes the gold mentions, and then others that the model found.

        Those others stay as rival antecedents, as they would be in parsing, unless they have a gold
        mention's head. They are then that mention with a wrong edge.
        """
        gold, count = self.mentions, len(self._entities)
        own, others = predicted.select(np.arange(count)), np.arange(count, len(predicted.spans))
        forms = np.where(gold.forms == UNKNOWN, own.forms, gold.forms)
        heads = np.where(gold.heads == UNKNOWN, own.heads, gold.heads)
        is_rival = ~np.isin(predicted.heads[others], heads).any(axis=1)
        rivals = predicted.select(others[is_rival])
        return MentionArrays.joined([gold._replace(forms=forms, heads=heads), rivals])

    def _speaker(self, sentence: int, start: int, no_speaker: int) -> int:
        (_, offset), annotation = self._placed[sentence]
        if annotation.quotations is None:
            return UNKNOWN
        for quotation in annotation.quotations:
            if quotation.speaker and quotation.start - 1 <= start - offset < quotation.end:
                return quotation.speaker.number
        return no_speaker

    def entities_of(self, nodes: Nodes) -> Indices:
        """Each node's gold entity. A quotation's is its speaker."""
        entities = np.append(self._entities, UNKNOWN)[nodes.sources.clip(max=len(self._entities))]
        for node in np.flatnonzero(nodes.mentions.forms == QUOTATION).tolist():
            start = nodes.mentions.spans[node, 0]
            entities[node] = self._speaker(nodes.sentences[node], start, UNKNOWN - 1 - node)
        return entities

    def pronoun_loss(
        self, nodes: Nodes, entities: Indices, pairs: Pairs, scores: LinkScores
    ) -> Tensor:
        """Each mention predicts its entity's pronouns, and so learns its gender and number."""
        keys = np.column_stack([nodes.documents, entities])
        _, groups = np.unique(keys, axis=0, return_inverse=True)
        forms = nodes.mentions.forms
        is_counted = (forms == FORMS.index(PRONOUN)) & (entities != UNKNOWN)
        counts = np.zeros((len(nodes), PRONOUN_CLASSES), np.float32)
        np.add.at(counts, (groups[is_counted], nodes.words[is_counted, 1] % PRONOUN_CLASSES), 1)
        shares = (counts / counts.sum(axis=1, keepdims=True).clip(1))[groups]
        shares[forms == QUOTATION] = 0
        return -(scores.pronouns * scores.pronouns.new_tensor(shares[pairs.used])).sum()

    def link_loss(
        self, nodes: Nodes, entities: Indices, candidates: Indices, scores: LinkScores
    ) -> Tensor:
        """The marginal likelihood of the gold antecedents, or of having none.

        A link to an unmarked node is wrong, unless the corpus would not have marked it: that is a
        quotation if no speakers are marked, and any mention if no label is marked in full.
        """
        is_sparse = ~self.is_marked[nodes.mentions.spans[:, 0]].any(axis=1)
        is_open = (entities == UNKNOWN) & (is_sparse | (nodes.mentions.forms == QUOTATION))
        is_candidate = candidates >= 0
        is_antecedent = is_candidate & (entities[candidates] == entities[:, None])
        is_right = np.column_stack(
            [is_antecedent | (is_candidate & is_open[candidates]), ~is_antecedent.any(axis=1)]
        )
        # Where an antecedent is known, the open links are neither rewarded nor penalised.
        is_ignored = is_right[:, :-1] & ~is_antecedent & is_antecedent.any(axis=1, keepdims=True)
        links = scores.links + scores.links.new_tensor(np.pad(is_ignored, ((0, 0), (0, 1))) * -1e4)
        known = np.flatnonzero(entities != UNKNOWN)
        # Quotations count twice, as they are few, and each settles an "I" and a source.
        rows = np.concatenate([known, known[nodes.mentions.forms[known] == QUOTATION]])
        return layers.marginal_cross_entropy(layers.rows(links, rows), is_right[rows])

    def affinity_loss(self, entities: Indices, candidates: Indices, scores: LinkScores) -> Tensor:
        """Each pair of nodes whose entities are known learns whether they are the same."""
        own, others = entities[:, None], entities[candidates]
        is_known = (candidates >= 0) & (own != UNKNOWN) & (others != UNKNOWN)
        affinities = scores.affinities[is_known.nonzero()]
        are_one = affinities.new_tensor((own == others)[is_known])
        return functional.binary_cross_entropy_with_logits(affinities, are_one, reduction="sum")

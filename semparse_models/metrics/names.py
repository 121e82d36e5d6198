"""Whether a system gives mentions their right names, and quotations their right speakers.

The two sides may cut a document into other sentences and tokens, so a span is known by its extent:
its offsets among the document's characters, white space aside.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate

from semparse_models.structures import Sentence
from semparse_models.structures.mentions import LABELS, Mention, Quotation, mentions_of

Extent = tuple[int, int]


def squeezed(text: str) -> str:
    return "".join(text.split())


class MentionIndex:
    """A document's mentions and quotations, by their extents."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.by_extent: dict[Extent, Mention] = {}
        self.quotations: dict[Extent, Quotation] = {}
        self.marked_labels: Sequence[str] = LABELS
        #: The extent of each mention's head, or of all of it if it has none.
        self.heads: dict[Extent, Extent] = {}
        self._of_entity = defaultdict[int, list[Extent]](list)
        self._covering = defaultdict[int, list[Extent]](list)
        self.characters = "".join(squeezed(word) for each in sentences for word in each.words)
        offset = 0
        for sentence in sentences:
            edges = [*accumulate((len(squeezed(word)) for word in sentence.words), initial=offset)]
            offset = edges[-1]
            if (annotation := mentions_of(sentence)) is not None:
                self.marked_labels = annotation.marked_labels
                for mention in annotation:
                    self._add(mention, edges)
                for quotation in annotation.quotations or ():
                    self.quotations[edges[quotation.start], edges[quotation.end]] = quotation

    def _add(self, mention: Mention, edges: Sequence[int]) -> None:
        extent = edges[mention.start], edges[mention.end]
        self.by_extent[extent] = mention
        first, end = mention.head or (mention.start, mention.end)
        self.heads[extent] = edges[first], edges[end]
        self._of_entity[mention.entity.number].append(extent)
        for character in range(*extent):
            self._covering[character].append(extent)

    def text(self, extent: Extent) -> str:
        """In lower case, with no white space."""
        return self.characters[slice(*extent)].casefold()

    def extents_of(self, entity: int) -> list[Extent]:
        return self._of_entity.get(entity, [])

    def heads_of(self, entity: int) -> list[Extent]:
        return [self.heads[extent] for extent in self.extents_of(entity)]

    def around(self, extent: Extent) -> Mention | None:
        """The smallest mention that holds the extent's last character."""
        covering = self._covering.get(extent[1] - 1)
        return (
            self.by_extent[min(covering, key=lambda each: each[1] - each[0])] if covering else None
        )

    def headed_by(self, extent: Extent) -> Mention | None:
        """The mention with this extent, or else the smallest whose head has its last character."""
        last = extent[1] - 1
        headed = (each for each in self._covering.get(last, ()) if last in range(*self.heads[each]))
        smallest = min(headed, key=lambda each: each[1] - each[0], default=extent)
        return self.by_extent.get(extent) or self.by_extent.get(smallest)

    def counterpart(self, extent: Extent, other: "MentionIndex") -> Mention | None:
        """For another index's mention: ours with the same extent, or else around its head."""
        return self.by_extent.get(extent) or self.around(other.heads[extent])


def name_bearers(gold: MentionIndex, system: MentionIndex) -> dict[str, set[int]]:
    """For each head that the system found: the gold entities that it is a head of."""
    bearers = defaultdict[str, set[int]](set)
    for extent, mention in system.by_extent.items():
        if counterpart := gold.counterpart(extent, system):
            head = system.text(system.heads[extent])
            is_group = mention.head is None and mention.entity.name
            name = squeezed(mention.entity.name or "").casefold() if is_group else head
            bearers[name].add(counterpart.entity.number)
    return bearers


def judged_names(
    gold: Sequence[Sentence], system: Sequence[Sentence]
) -> Iterator[tuple[Mention, bool]]:
    """Each gold mention that the system renames, and whether its entity bears that name."""
    expected, found = MentionIndex(gold), MentionIndex(system)
    if not expected.marked_labels:
        return
    bearers = name_bearers(expected, found)
    for extent, mention in found.by_extent.items():
        name = squeezed(mention.entity.name or "").casefold()
        is_renamed = name and mention.head and name != found.text(found.heads[extent])
        if is_renamed and mention.confidence and extent in expected.by_extent:
            yield mention, expected.by_extent[extent].entity.number in bearers.get(name, ())


def judged_speakers(gold: MentionIndex, system: MentionIndex) -> Iterator[bool]:
    """For each gold quotation: whether most of the found speaker's mentions are of the gold one."""
    speakers = {
        character: quotation.speaker
        for extent, quotation in system.quotations.items()
        for character in range(*extent)
    }
    identities: dict[int, int | None] = {}
    for (start, _), quotation in gold.quotations.items():
        if quotation.speaker is None or quotation.is_continued:
            continue
        if (found := speakers.get(start)) and found.number not in identities:
            mentions = (gold.counterpart(each, system) for each in system.extents_of(found.number))
            votes = Counter(mention.entity.number for mention in mentions if mention)
            identities[found.number] = max(votes, key=votes.__getitem__, default=None)
        yield found is not None and identities[found.number] == quotation.speaker.number

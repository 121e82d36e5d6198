"""Labelled spans, such as names or chunks."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

#: The usual name of the task.
ENTITIES = "entities"


class Span(NamedTuple):
    """A label over the tokens from `start` to `end`."""

    label: str
    start: int
    end: int
    confidence: float | None = None

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end

    def contains(self, other: "Span") -> bool:
        return self.start <= other.start and other.end <= self.end


@dataclass(frozen=True, slots=True)
class Spans:
    """All of a sentence's spans for one task: from left to right, and outer before inner."""

    spans: tuple[Span, ...] = ()

    @classmethod
    def of(cls, spans: Iterable[Span]) -> "Spans":
        """Sorts the spans, and drops repeats."""
        distinct = dict.fromkeys(spans)
        return cls(tuple(sorted(distinct, key=lambda span: (span.start, -span.end))))

    def __iter__(self) -> Iterator[Span]:
        return iter(self.spans)

    def relabelled(self, labels: Mapping[str, str | None]) -> "Spans":
        """Drops the spans whose new label is `None` or empty. A label that is not listed stays."""
        return Spans.of(
            span._replace(label=label)
            for span in self.spans
            if (label := labels.get(span.label, span.label))
        )

    def reaching(self, min_confidence: float) -> "Spans":
        """A span with no confidence, such as a gold one, reaches any threshold."""
        return Spans.of(
            span for span in self if span.confidence is None or span.confidence >= min_confidence
        )

    def layers(self) -> list[list[Span]]:
        """Groups in which no two spans overlap. The first has the outermost spans."""
        layers: list[list[Span]] = []
        for span in self.spans:
            if layer := next((layer for layer in layers if layer[-1].end <= span.start), None):
                layer.append(span)
            else:
                layers.append([span])
        return layers

"""How much of the gold annotation survives pruning, and how much else does."""

from collections import Counter
from collections.abc import Sequence

from semparse_models.metrics.tally import ratio
from semparse_models.modules.batch import EncodedBatch, PlacedSentence, Pruning
from semparse_models.modules.pruning.pruner import Structure
from semparse_models.structures import Frame, Graph
from semparse_models.structures.parts import all_spans


class PruningMetric:
    """Spans are counted for each target, and only those of up to `max_width` tokens."""

    def __init__(self) -> None:
        self._spans, self._arcs = Counter[str](), Counter[str]()

    def add(self, batch: EncodedBatch, gold: Sequence[Sequence[Structure]], max_width: int) -> None:
        examples = [
            (placed, structure)
            for placed, structures in zip(batch.placed, gold, strict=True)
            for structure in structures
        ]
        frames = [(placed, frame) for placed, frame in examples if isinstance(frame, Frame)]
        graphs = [(placed, graph) for placed, graph in examples if isinstance(graph, Graph)]
        self._add_frames(batch.pruning, frames, max_width)
        self._add_graphs(batch.pruning, graphs)

    def _add_frames(
        self, pruning: Pruning, frames: list[tuple[PlacedSentence, Frame]], max_width: int
    ) -> None:
        choices = pruning.arguments([placed.target(frame) for placed, frame in frames], max_width)
        for ((sentence, _), frame), flags in zip(frames, choices, strict=True):
            if flags is not None:
                kept = set(map(tuple, all_spans(len(sentence), max_width)[flags].tolist()))
                spans = ((start, end) for _, start, end in frame.arguments)
                gold = {(start, end) for start, end in spans if end - start <= max_width}
                self._spans.update(
                    gold=len(gold), found=len(gold & kept), kept=len(kept), tokens=len(sentence)
                )

    def _add_graphs(self, pruning: Pruning, graphs: list[tuple[PlacedSentence, Graph]]) -> None:
        choices = pruning.arcs([placed for placed, _ in graphs])
        for ((sentence, _), graph), flags in zip(graphs, choices, strict=True):
            if flags is not None:
                found = [bool(flags[head, dependent]) for head, dependent, _ in graph.arcs]
                self._arcs.update(
                    gold=len(found), found=sum(found), kept=int(flags.sum()), tokens=len(sentence)
                )

    def results(self) -> dict[str, float]:
        figures = {}
        for part, counts in ("span", self._spans), ("arc", self._arcs):
            if counts:
                figures[f"pruner_{part}_recall"] = ratio(counts["found"], counts["gold"])
                figures[f"pruner_{part}s_per_token"] = ratio(counts["kept"], counts["tokens"])
        return figures

"""How much of the gold annotation survives pruning, and how much else does."""

from collections import Counter

from semparse_models.metrics.tally import ratio
from semparse_models.modules.batch import Encoded
from semparse_models.structures.parts import all_spans


class PruningTally:
    """Spans are counted for each target, and only those within the length cap."""

    def __init__(self) -> None:
        self._spans, self._arcs = Counter[str](), Counter[str]()

    def add(self, batch: Encoded, max_width: int) -> None:
        frames = [(p, f) for p in batch.sentences for f in p.sentence.frames or () if f.name]
        choices = batch.kept_spans([placed.target(frame) for placed, frame in frames], max_width)
        for ((sentence, _), frame), flags in zip(frames, choices, strict=True):
            if flags is not None:
                kept = set(map(tuple, all_spans(len(sentence), max_width)[flags].tolist()))
                gold = {
                    (start, end) for _, start, end in frame.arguments if end - start <= max_width
                }
                self._spans.update(
                    gold=len(gold), found=len(gold & kept), kept=len(kept), tokens=len(sentence)
                )
        graphs = [placed for placed in batch.sentences if placed.sentence.graph]
        for (sentence, _), flags in zip(graphs, batch.kept_arcs(graphs), strict=True):
            if flags is not None and sentence.graph:
                found = [bool(flags[head, dependent]) for head, dependent, _ in sentence.graph.arcs]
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

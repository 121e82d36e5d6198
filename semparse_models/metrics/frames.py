"""The SemEval-2007 frame scorer, with its flags `-l -n -e`: exact frames and exact spans."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable

from semparse_models.metrics.tally import Tally, ratio
from semparse_models.structures import Frame, Ontology, Sentence

_Characters = tuple[tuple[int, int], ...]


def by_target(sentence: Sentence) -> dict[_Characters, list[Frame]]:
    frames = defaultdict(list)
    for frame in sentence.frames or ():
        frames[tuple(sentence.target_characters(frame))].append(frame)
    return frames


class FrameMetric:
    """A frame is worth 1, a core role 1 and any other role 0.5. Spans are compared as characters.

    A sentence with no gold frame is not annotated, and is skipped.

    The code of Peng et al. (2018) departs from these rules in two ways. With `any_frame`, a role
    counts under a wrong frame too, and has the weight that the gold frame gives it. With
    `each_piece`, the pieces of a role are separate items.
    """

    def __init__(
        self,
        ontology: Ontology,
        ambiguous_units: Collection[str] | None = None,
        any_frame: bool = False,
        each_piece: bool = False,
    ) -> None:
        self._ontology, self._any_frame, self._each_piece = ontology, any_frame, each_piece
        self._ambiguous = ontology.ambiguous_units() if ambiguous_units is None else ambiguous_units
        self.headline, self._frames = Tally(), Tally()
        self._counts: Counter[str] = Counter()

    def _roles(
        self, sentence: Sentence, frames: list[Frame], as_frame: str | None
    ) -> dict[Hashable, float]:
        """The weight of each role at one target. A role in pieces is one item, except `Path`.

        With `as_frame`, the roles are taken to be that frame's.
        """
        items: dict[Hashable, float] = {}
        for name, frame in {frame.name or "": frame for frame in frames}.items():
            pieces = defaultdict(set)
            for role, start, end in frame.arguments:
                span = sentence.characters(start, end)
                pieces[role, span if self._each_piece or role == "Path" else None].add(span)
            for (role, _), spans in pieces.items():
                weight = 1.0 if self._ontology.is_core(as_frame or name, role) else 0.5
                items[as_frame or name, role, frozenset(spans)] = weight
        return items

    def add(self, gold: Sentence, system: Sentence) -> None:
        if gold.frames:
            self.count(gold, system)

    def count(self, gold: Sentence, system: Sentence) -> None:
        """As `add`, but in a sentence with no gold frame, all that the system found is wrong."""
        expected, found = by_target(gold), by_target(system)
        # The official scorer keeps one frame for a target, the last, and the roles of them all.
        names = [[(t, frames[-1].name) for t, frames in side.items()] for side in (expected, found)]
        self._frames.add(*names)
        self.headline.add(*names)
        for target in expected.keys() | found.keys():
            wanted, given = expected.get(target, []), found.get(target, [])
            as_frame = wanted[-1].name if wanted and self._any_frame else None
            gold_roles = self._roles(gold, wanted, as_frame)
            system_roles = self._roles(system, given, as_frame)
            self.headline.gold += sum(gold_roles.values())
            self.headline.system += sum(system_roles.values())
            if wanted and given and (self._any_frame or wanted[-1].name == given[-1].name):
                self.headline.matched += sum(
                    gold_roles[role] for role in gold_roles.keys() & system_roles
                )
            for position, frame in enumerate(wanted):
                right = position < len(given) and given[position].name == frame.name
                self._counts.update(targets=1, right=right)
                if frame.lexical_unit in self._ambiguous:
                    self._counts.update(ambiguous=1, ambiguous_right=right)

    def results(self) -> dict[str, float]:
        counts = self._counts
        return {
            **self.headline.results(),
            **self._frames.results("frames_only_"),
            "accuracy": ratio(counts["right"], counts["targets"]),
            "ambiguous_accuracy": ratio(counts["ambiguous_right"], counts["ambiguous"]),
            "targets": counts["targets"],
            "ambiguous_targets": counts["ambiguous"],
        }

"""Best scores by trying everything."""

from itertools import combinations, product

from semparse_models.structures.parts import NO_ARC, all_spans
from tests.inference.problems import frame_score, row_score


def labellings(parts):
    _, tokens, labels = parts.label_scores.shape
    return product([NO_ARC, *range(labels)], repeat=tokens)


def best_arcs(parts):
    rows = range(len(parts.heads))
    return sum(max(row_score(parts, row, labels) for labels in labellings(parts)) for row in rows)


def argument_sets(parts, frame, start=0):
    """Every set of the frame's arguments that begin at `start` or later and do not overlap."""
    yield []
    for span, (first, end) in enumerate(parts.spans):
        for role, owner in enumerate(parts.role_frames):
            if first >= start and owner == frame:
                yield from ([(span, role), *rest] for rest in argument_sets(parts, frame, end))


def frame_solutions(parts):
    for frame in range(len(parts.frame_scores)):
        for arguments in argument_sets(parts, frame):
            for labels in [()] if parts.arcs is None else labellings(parts.arcs):
                yield frame, arguments, labels


def best_frame(parts):
    return max(frame_score(parts, *solution) for solution in frame_solutions(parts))


def cross(a, b):
    return a[0] < b[0] < a[1] < b[1] or b[0] < a[0] < b[1] < a[1]


def best_tree(parts):
    """Over every set of spans of which no two cross."""
    values = dict(
        zip(map(tuple, all_spans(parts.length)), parts.span_scores.max(axis=1), strict=True)
    )
    return max(
        sum(float(values[span]) for span in chosen)
        for size in range(2 * parts.length)
        for chosen in combinations(values, size)
        if not any(cross(a, b) for a, b in combinations(chosen, 2))
    )

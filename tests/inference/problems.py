"""Random decoding problems, and the plain definitions of a solution's score."""

from collections import Counter

import numpy as np

from semparse_models.structures.parts import NO_ARC, ArcParts, FrameParts, all_spans


def scores(random, *shape, mean=0.0, ties=False):
    """With `ties`, small whole numbers, so that many solutions score the same."""
    values = random.normal(mean, 1.0, shape)
    return (values.round() if ties else values).astype(np.float32)


def arc_problem(random, length, labels, heads=None, mean=0.0, ties=False):
    heads = np.arange(length) if heads is None else np.array(heads)
    return ArcParts(
        heads,
        2 * scores(random, len(heads), ties=ties),
        scores(random, len(heads), length, mean=mean, ties=ties),
        scores(random, len(heads), length, labels, ties=ties),
        random.random(labels) < 0.7,
    )


def frame_problem(random, length, role_counts, labels=0, max_width=None, mean=0.0, ties=False):
    """With no `labels`, the problem has no latent arcs."""
    spans, roles = all_spans(length, max_width), sum(role_counts)
    arcs = cross = None
    if labels:
        arcs = arc_problem(random, length, labels, [random.integers(length)], mean, ties)
        cross = scores(random, (spans[:, 1] - spans[:, 0]).sum(), roles, ties=ties)
    return FrameParts(
        length,
        scores(random, len(role_counts), ties=ties),
        np.repeat(np.arange(len(role_counts)), role_counts),
        spans,
        scores(random, len(spans), roles, mean=-0.5, ties=ties),
        arcs,
        cross,
    )


def cross_rows(parts):
    """The row of cross-task scores for each span's index and token."""
    pairs = [
        (s, token) for s, (start, end) in enumerate(parts.spans) for token in range(start, end)
    ]
    return {pair: row for row, pair in enumerate(pairs)}


def row_score(parts, row, labels):
    """The score of one head's arcs, or minus infinity if they break a constraint."""
    arcs = [(token, label) for token, label in enumerate(labels) if label != NO_ARC]
    uses = Counter(label for _, label in arcs if parts.deterministic[label])
    if labels[parts.heads[row]] != NO_ARC or max(uses.values(), default=0) > 1:
        return -np.inf
    return (float(parts.head_scores[row]) if arcs else 0) + sum(
        float(parts.arc_scores[row, token]) + float(parts.label_scores[row, token, label])
        for token, label in arcs
    )


def frame_score(parts, frame, arguments, labels):
    """The score of a frame parse with its arcs, or minus infinity if it breaks a constraint."""
    covered = [token for span, _ in arguments for token in range(*parts.spans[span])]
    if len(set(covered)) < len(covered) or any(parts.role_frames[r] != frame for _, r in arguments):
        return -np.inf
    total = float(parts.frame_scores[frame])
    total += sum(float(parts.argument_scores[span, role]) for span, role in arguments)
    if parts.arcs is None:
        return total
    rows = cross_rows(parts)
    for span, role in arguments:
        for token in range(*parts.spans[span]):
            if labels[token] != NO_ARC:
                total += float(parts.cross_scores[rows[span, token], role])
    return total + row_score(parts.arcs, 0, labels)

"""Samples and crops FrameNet's exemplars, so that training sees more frames in fewer words.

Uncropped, exemplars have only one target in 23 words.
"""

import random
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby

from semparse_models.structures import Argument, Document, Sentence
from semparse_models.structures.records import FRAMES


def _sense(document: Document) -> list[tuple[str | None, str | None]]:
    return [
        (frame.lexical_unit, frame.name)
        for sentence in document.sentences
        for frame in sentence.frames or ()
    ][:1]


def sample_per_sense(documents: Iterable[Document], limit: int) -> Iterator[Document]:
    """Up to `limit` exemplars from each run of consecutive ones that have the same sense.

    They are evenly spaced, since FrameNet sorts a sense's exemplars by syntactic construction.
    """
    for _, group in groupby(documents, _sense):
        run = list(group)
        count = min(limit, len(run))
        yield from (run[(2 * place + 1) * len(run) // (2 * count)] for place in range(count))


def cropped(sentence: Sentence, margin: int) -> Sentence:
    """The sentence cut down to its targets and arguments, and 1 to `margin` words on each side.

    The margins are random, since a fixed one would give away where the arguments end. The `text`
    stays whole.
    """
    frames = sentence.frames or ()
    marked = [token for frame in frames for token in frame.target]
    for frame in frames:
        for _, start, end in frame.arguments:
            marked += [start, end - 1]
    if not marked:
        return sentence
    draw = random.Random(sentence.text)
    first = max(min(marked) - draw.randint(1, margin), 0)
    kept = slice(first, max(marked) + 1 + draw.randint(1, margin))
    moved = tuple(
        replace(
            frame,
            target=tuple(token - first for token in frame.target),
            arguments=tuple(
                Argument(role, start - first, end - first) for role, start, end in frame.arguments
            ),
            latent_arcs=None,
        )
        for frame in frames
    )
    words, starts, tags = sentence.words[kept], sentence.starts[kept], sentence.tags
    cropped = Sentence(sentence.text, words, starts, tags=tags and tags[kept])
    return cropped.with_annotation(FRAMES, moved).marked_partial(FRAMES)

"""A seeded development split of one corpus."""

from collections import Counter
from collections.abc import Sequence
from hashlib import sha256

from semparse_models.errors import InputError
from semparse_models.structures import Document
from semparse_models.text.tokens import fingerprint


def _labels(document: Document) -> set[tuple[str | None, str | None]]:
    """Each frame in the document as `(frame, None)`, and each of its roles as `(frame, role)`."""
    frames = [frame for sentence in document.sentences for frame in sentence.frames or ()]
    return {(own.name, role) for own in frames for role in [None, *(a.role for a in own.arguments)]}


def split(
    documents: Sequence[Document], dev_share: float, seed: int
) -> tuple[list[Document], list[Document]]:
    """Training and development documents. The order of the corpus makes no difference.

    Copies of a text stay together, training keeps an example of every frame and role, and
    development gets some frames if there are any.
    """
    keys = [
        sha256(f"{seed} {fingerprint(document.text)}".encode()).digest() for document in documents
    ]
    labels: dict[bytes, set[tuple[str | None, str | None]]] = {}
    for key, document in zip(keys, documents, strict=True):
        labels.setdefault(key, set()).update(_labels(document))
    left, drawn = Counter(label for own in labels.values() for label in own), set[bytes]()
    for key in sorted(labels):
        is_spare = all(left[label] > 1 for label in labels[key]) and len(labels) > 1
        if is_spare and (drawn or labels[key] or not left):
            drawn.add(key)
            left.subtract(labels[key])
            if len(drawn) >= min(dev_share * len(labels), len(labels) - 1):
                break
    if not drawn:
        raise InputError("too few texts to spare one for development; give each role two examples")
    sides = list(zip(documents, keys, strict=True))
    return [d for d, key in sides if key not in drawn], [d for d, key in sides if key in drawn]

"""A seeded development split of one corpus."""

from collections import Counter
from collections.abc import Sequence
from hashlib import sha256

from semparse_models.errors import InputError
from semparse_models.structures import Document
from semparse_models.structures.documents import with_all_parts
from semparse_models.text.tokens import fingerprint


def _labels(document: Document) -> set[tuple[str | None, str | None]]:
    """Each frame in the document as `(frame, None)`, and each of its roles as `(frame, role)`."""
    frames = [frame for sentence in document.sentences for frame in sentence.frames or ()]
    labels: set[tuple[str | None, str | None]] = {(frame.name, None) for frame in frames}
    labels.update((frame.name, argument.role) for frame in frames for argument in frame.arguments)
    return labels


def split(
    documents: Sequence[Document], dev_share: float, seed: int, whole_texts: bool = False
) -> tuple[list[Document], list[Document]]:
    """Training and development documents. The order of the corpus makes no difference.

    Copies of a text stay together, training keeps an example of every frame and role, and
    development gets some frames if there are any. With `whole_texts`, the parts of a text stay
    together too.
    """
    keys = list[bytes]()
    for parts in with_all_parts(documents) if whole_texts else ([each] for each in documents):
        text = fingerprint(" ".join(part.text for part in parts))
        keys += [sha256(f"{seed} {text}".encode()).digest()] * len(parts)
    labels: dict[bytes, set[tuple[str | None, str | None]]] = {}
    for key, document in zip(keys, documents, strict=True):
        labels.setdefault(key, set()).update(_labels(document))
    in_training = Counter(label for text_labels in labels.values() for label in text_labels)
    drawn: set[bytes] = set()
    for key in sorted(labels):
        is_spare = all(in_training[label] > 1 for label in labels[key]) and len(labels) > 1
        # The first text that is drawn must have a frame, unless the corpus has none.
        if is_spare and (drawn or labels[key] or not in_training):
            drawn.add(key)
            in_training.subtract(labels[key])
            if len(drawn) >= min(dev_share * len(labels), len(labels) - 1):
                break
    if not drawn:
        raise InputError("too few texts to spare one for development; give each role two examples")
    keyed = list(zip(documents, keys, strict=True))
    training = [document for document, key in keyed if key not in drawn]
    development = [document for document, key in keyed if key in drawn]
    return training, development

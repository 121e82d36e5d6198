"""The negative examples of frames that are added to a trained model.

A corpus that marks only the added frames says of an unmarked word that it evokes none of them. It
may still evoke an old frame, and then that frame must win over the added one.
"""

from collections.abc import Collection, Iterator

from semparse_models.structures import Frame, Sentence
from semparse_models.tasks.frames.inventory import FrameInventory, Sense


def unmarked_rivals(
    sentence: Sentence, inventory: FrameInventory, annotated_frames: Collection[str]
) -> Iterator[tuple[Frame, list[Sense]]]:
    """Each unmarked target whose unit has both added frames and old ones, with its old senses."""
    if sentence.partial:
        return
    marked = {token for frame in sentence.frames or () for token in frame.target}
    for target, units in inventory.lexicon.matches(sentence.words, separated=True).items():
        if not marked.isdisjoint(target):
            continue
        for unit in units:
            frames = inventory.ontology.evoked[unit]
            old = [Sense(unit, name) for name in sorted(frames) if name not in annotated_frames]
            if old and len(old) < len(frames):
                yield Frame(target, None, unit), old

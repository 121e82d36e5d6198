"""First vectors for frames and roles, from what a pretrained encoder reads in their descriptions.

Frames that mean alike then start alike, and what one learns carries over to the others.
"""

from collections.abc import Sequence

import torch
from more_itertools import chunked
from torch import Tensor

from semparse_models.modules.encoders.encoder import SentenceEncoder
from semparse_models.structures import Sentence
from semparse_models.tasks.frames.inventory import FrameInventory
from semparse_models.tasks.roles.scorer import FrameScorer

_WORDS_READ = 25
_BATCH_SIZE = 100


def _vectors(encoder: SentenceEncoder, texts: Sequence[str], size: int) -> Tensor:
    """(texts, size): their principal components, mixed so that every dimension varies alike."""
    sentences = [
        Sentence.from_words(text.replace("_", " ").split()[:_WORDS_READ] or "_") for text in texts
    ]
    means = [
        words.mean(dim=0)
        for batch in chunked(sentences, _BATCH_SIZE)
        for words in encoder(batch).split(list(map(len, batch)))
    ]
    centred = torch.stack(means) - torch.stack(means).mean(dim=0)
    axes = torch.linalg.svd(centred, full_matrices=False).Vh[:size]
    mixed: Tensor = centred @ axes.T @ torch.nn.init.orthogonal_(torch.empty(len(axes), size))
    return mixed / mixed.std().clamp(min=1e-6)


@torch.no_grad()
def start_from_descriptions(
    scorer: FrameScorer, inventory: FrameInventory, encoder: SentenceEncoder, weight: float
) -> None:
    """A frame's description is its name and the start of its definition. A role's is its name."""
    definitions, rank = inventory.ontology.definitions, scorer.frames.shape[1]
    frames = [f"{frame} : {definitions.get(frame, '')}" for frame in inventory.frames]
    encoder.eval()
    scorer.frames.copy_(1 + weight * _vectors(encoder, frames, rank))
    if len(inventory.role_ids) > 1:
        scorer.roles.copy_(_vectors(encoder, list(inventory.role_ids), rank) * scorer.roles.std())
    encoder.train()

"""The encoders' base class."""

from collections.abc import Sequence

from allennlp.common import Registrable
from torch import Tensor, nn

from semparse_models.structures import Sentence


class SentenceEncoder(nn.Module, Registrable):
    """The config's `model.encoder`. It reads a sentence's words, and none of its annotation."""

    output_dim: int

    def forward(self, sentences: Sequence[Sentence]) -> Tensor:
        """(tokens, output_dim): the tokens of each sentence in turn. No sentence is empty."""
        raise NotImplementedError

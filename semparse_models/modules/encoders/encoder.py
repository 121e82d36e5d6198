"""The encoders' base class."""

from collections.abc import Sequence
from pathlib import Path

from allennlp.common import Registrable
from torch import Tensor, nn

from semparse_models.data.vocabulary import JointVocabulary
from semparse_models.structures import Sentence


class SentenceEncoder(nn.Module, Registrable):
    """The config's `model.encoder`. It reads a sentence's words, and none of its annotation.

    A constructor may ask for `vocab`, and for `from_archive`, which says that the weights are about
    to be loaded from an archive, so that no pretrained ones need be fetched.
    """

    output_dim: int
    #: Whether a sentence's vectors are the same to the last bit in any batch. Only then does the
    #: model parse in 8 bits, where rounding would magnify a difference.
    is_batch_invariant = False

    def forward(self, sentences: Sequence[Sentence]) -> Tensor:
        """(tokens, output_dim): the tokens of each sentence in turn. No sentence is empty."""
        raise NotImplementedError

    def add_to_vocabulary(self, vocab: JointVocabulary) -> JointVocabulary:
        """The vocabulary, with what it takes to build this encoder again from an archive."""
        return vocab

    def save_files(self, folder: Path) -> None:
        """Writes files for the archive. While that loads, they are in `vocab.folder`."""

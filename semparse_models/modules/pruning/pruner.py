"""The pruners' base class."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from allennlp.common import Registrable
from torch import Tensor, nn

from semparse_models.data.vocabulary import JointVocabulary
from semparse_models.losses.loss import LossValue
from semparse_models.modules.batch import EncodedBatch, PlacedSentence, Pruning
from semparse_models.structures import Frame, Graph, Sentence, Tree

#: A gold structure, whose parts a pruner should keep.
Structure = Frame | Graph | Tree

#: The kinds of parts that can be pruned, each with the structure that has them.
PART_KINDS = {"arguments": Frame, "arcs": Graph, "constituents": Tree}


def standard_structures(sentence: Sentence) -> list[Structure]:
    """The gold structures for a model that has a pruner and no tasks."""
    frames = [frame for frame in sentence.frames or () if frame.name]
    return [*filter(None, [sentence.graph, sentence.tree]), *frames]


class Pruner(nn.Module, Registrable):
    """The config's `model.pruner`. It knows kinds of parts and no task.

    So two graph tasks share one model of arcs, which keeps those that are likely in either. A
    constructor may ask for `vocab`, `input_dim`, `from_archive`, the `part_kinds` of the model's
    tasks, which is `None` if it has none, and `argument_width`, the most tokens in their arguments.
    """

    default_implementation = "posteriors"

    #: The most tokens in an argument that it learns from.
    max_span_width: int

    def forward(self, tokens: Tensor, sentences: Sequence[PlacedSentence]) -> Pruning:
        raise NotImplementedError

    def losses(
        self, batch: EncodedBatch, gold: Sequence[Sequence[Structure]]
    ) -> Iterator[LossValue]:
        """`gold` has the structures of each sentence."""
        raise NotImplementedError

    def add_to_vocabulary(self, vocab: JointVocabulary) -> JointVocabulary:
        """The vocabulary, with what it takes to build this pruner again from an archive."""
        return vocab

    def save_files(self, folder: Path) -> None:
        """Writes files for the archive. While that loads, they are in `vocab.folder`."""

"""Several joint parsers as one: their scores are averaged, part by part, and decoded once."""

from collections.abc import Sequence
from typing import Any

from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.models import Model
from overrides import overrides
from torch import nn

from semparse_models.errors import InputError
from semparse_models.models.inclusion import include
from semparse_models.models.joint_parser import JointParser
from semparse_models.models.parser import Parser, naming
from semparse_models.modules.batch import Encoded
from semparse_models.structures import Sentence


def _parts(model: JointParser) -> dict[str, Any]:
    """What members must have in common, so that their scores are of the same parts."""
    labels = model.vocab.labels
    return {
        "tasks": list(model.tasks),
        "frames, roles or lexical units": model.frames and model.frames.inventory.numbering(),
        "cross_task or max_span_width": model.frames
        and (model.frames.has_cross_task, model.max_span_width),
        "language or target identification": (
            model.vocab.language,
            model.frames and model.frames.targets is None,
        ),
        "DM labels": model.dm and labels["arcs"],
        "tree labels or tags": model.trees and (labels["chains"], labels["tags"]),
    }


@Model.register("ensemble")
class Ensemble(Parser):
    """`allennlp ensemble` writes one. A part is pruned only if every member prunes it."""

    def __init__(
        self,
        vocab: Vocabulary,
        archives: list[str],
        decoder: dict[str, Any] | None = None,
        tree_decoder: dict[str, Any] | None = None,
    ) -> None:
        super().__init__(vocab)
        if len(archives) < 2:
            raise ConfigurationError("an ensemble needs two or more archives")
        decoders = {"decoder": decoder, "tree_decoder": tree_decoder}
        members = [include(vocab, f"member{i}", path, decoders) for i, path in enumerate(archives)]
        for path, member in zip(archives, members, strict=True):
            if not isinstance(member, JointParser) or not member.tasks:
                raise InputError("an ensemble takes parsers, and no pruner or ensemble", path)
            for what, own in _parts(member).items():
                if own != _parts(members[0])[what]:
                    remedy = "train the members on the same corpora, for the same tasks"
                    raise InputError(f"its {what} differ from {archives[0]}'s; {remedy}", path)
        self.members = nn.ModuleList(members)
        first = members[0]
        self.tasks, self.max_span_width = first.tasks, first.max_span_width
        vocab.ontology, vocab.labels = first.vocab.ontology, first.vocab.labels

    @overrides
    def encode(self, sentences: Sequence[Sentence]) -> Encoded:
        members: list[Any] = list(self.members)
        batches: list[Encoded] = [member.encode(sentences) for member in members]
        prunings = tuple(pruning for batch in batches for pruning in batch.prunings)
        return batches[0]._replace(
            prunings=prunings if len(prunings) == len(batches) else (),
            peers=tuple(
                (module, batch.tokens)
                for member, batch in zip(members[1:], batches[1:], strict=True)
                for module in (*member.tasks.values(), member.frames and member.frames.targets)
                if module
            ),
        )

    @overrides
    def _with_tags(self, sentence: Sentence) -> Sentence:
        first: Any = self.members[0]
        tagged: Sentence = first._with_tags(sentence)
        return tagged

    @overrides(check_signature=False)
    def forward(self, sentences: list[Sentence], task: list[str] | None = None) -> dict[str, Any]:
        """The `parsed` sentences. An ensemble is not trained, and has no loss."""
        self._warn_of_unused(sentences)
        with naming(sentences):
            return {"parsed": self._evaluate(self.encode(sentences))}

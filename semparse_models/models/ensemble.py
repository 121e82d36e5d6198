"""Several joint parsers as one: their scores are averaged, part by part, and decoded once."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from allennlp.common.checks import ConfigurationError
from allennlp.models import Model
from overrides import overrides
from torch import Tensor, nn

from semparse_models.archives.configs import Config, member_name, with_decoders
from semparse_models.data.inclusion import Included, build_from_files_of
from semparse_models.data.vocabulary import JointVocabulary
from semparse_models.errors import InputError
from semparse_models.models.averaging import AveragingBatch, UnionPruning
from semparse_models.models.joint_parser import JointParser
from semparse_models.models.parser import Parser
from semparse_models.modules.batch import EncodedBatch, PlacedSentence
from semparse_models.structures import Sentence


def _score_layout(model: JointParser) -> dict[str, Any]:
    layout: dict[str, Any] = {"tasks": {name: type(task) for name, task in model.tasks.items()}}
    for task in model.tasks.values():
        layout |= task.score_layout()
    return layout | {"language": model.vocab.language}


def _check_is_parser(archive: str, member: Any) -> None:
    if not isinstance(member, JointParser) or not member.tasks:
        raise InputError("an ensemble takes parsers, and no pruner or ensemble", archive)


def _open_member(archive: str, decoders: Config) -> Included:
    """The archive's model, with the ensemble's decoders in place of its own."""
    config, trained = Included.from_archive(archive)
    _check_is_parser(archive, trained)
    config = with_decoders(config, decoders)
    member = build_from_files_of(trained, config, trained.vocab)
    member.load_state_dict(trained.state_dict())
    return Included(config, member)


def check_members(archives: Sequence[str], members: Sequence[Any]) -> None:
    for archive, member in zip(archives, members, strict=True):
        _check_is_parser(archive, member)
        expected = _score_layout(members[0])
        for what, found in _score_layout(member).items():
            if found != expected[what]:
                remedy = "train the members on the same corpora, for the same tasks"
                raise InputError(f"its {what} differ from {archives[0]}'s; {remedy}", archive)


@Model.register("ensemble")
class Ensemble(Parser):
    """`allennlp ensemble` writes one.

    Loading its archive gives `members`, which are their configs with the overrides applied. The
    `archives` that they came from are then not opened.
    """

    def __init__(
        self,
        vocab: JointVocabulary,
        archives: list[str],
        decoder: dict[str, Any] | None = None,
        tree_decoder: dict[str, Any] | None = None,
        members: list[Any] | None = None,
    ) -> None:
        super().__init__(vocab)
        if len(archives) < 2:
            raise ConfigurationError("an ensemble needs two or more archives")
        if vocab.folder:
            configs = [member.as_dict(quiet=True) for member in members or ()]  # They are `Params`.
            self._included = [
                Included.from_files(vocab.folder / member_name(index), config)
                for index, config in enumerate(configs or [None] * len(archives))
            ]
        else:
            decoders = {"decoder": decoder, "tree_decoder": tree_decoder}
            self._included = [_open_member(archive, decoders) for archive in archives]
        parsers = [included.model for included in self._included]
        check_members(archives, parsers)

        self.members, first = nn.ModuleList(parsers), parsers[0]
        self.tasks, self.max_span_width = first.tasks, first.max_span_width
        self.vocab = JointVocabulary(first.vocab.language, first.vocab.ontology)
        self._tagger = first._tagger
        named_modules = [dict(member.named_modules()) for member in parsers]
        self._counterparts = {
            module: [modules[name] for modules in named_modules]
            for name, module in named_modules[0].items()
            if all(name in modules for modules in named_modules)
        }

    @overrides
    def use_fastest_precision(self) -> None:
        for included in self._included:
            included.model.use_fastest_precision()

    @overrides
    def save_files(self, folder: Path) -> None:
        super().save_files(folder)
        for index, included in enumerate(self._included):
            included.save_files(folder / member_name(index))

    @overrides
    def _batch_over(self, tokens: Sequence[Tensor], placed: list[PlacedSentence]) -> EncodedBatch:
        return AveragingBatch(
            tokens[0], placed, member_tokens=tokens, counterparts=self._counterparts
        )

    @overrides
    def encode(self, sentences: Sequence[Sentence]) -> EncodedBatch:
        members: list[Any] = list(self.members)
        batches = [member.encode(sentences) for member in members]
        return AveragingBatch(
            batches[0].tokens,
            batches[0].placed,
            UnionPruning([batch.pruning for batch in batches]),
            member_tokens=[batch.tokens for batch in batches],
            counterparts=self._counterparts,
        )

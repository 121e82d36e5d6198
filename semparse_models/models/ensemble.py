"""Several joint parsers as one: their scores are averaged, part by part, and decoded once."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from allennlp.common.checks import ConfigurationError
from allennlp.models import Model
from overrides import overrides
from torch import nn

from semparse_models.archives.configs import member_name, with_decoders
from semparse_models.data.inclusion import build_without_weights, open_to_include, stored_inclusion
from semparse_models.data.vocabulary import JointVocabulary
from semparse_models.errors import InputError
from semparse_models.models.averaging import AveragingBatch, UnionPruning
from semparse_models.models.joint_parser import JointParser
from semparse_models.models.parser import Parser
from semparse_models.modules.batch import EncodedBatch
from semparse_models.structures import Sentence


def _score_layout(model: JointParser) -> dict[str, Any]:
    layout: dict[str, Any] = {"tasks": {name: type(task) for name, task in model.tasks.items()}}
    for task in model.tasks.values():
        layout |= task.score_layout()
    return layout | {"language": model.vocab.language}


def check_members(archives: Sequence[str], members: Sequence[Any]) -> None:
    for archive, member in zip(archives, members, strict=True):
        if not isinstance(member, JointParser) or not member.tasks:
            raise InputError("an ensemble takes parsers, and no pruner or ensemble", archive)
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
        members: list[dict[str, Any]] | None = None,
        from_archive: bool = False,
    ) -> None:
        super().__init__(vocab)
        if len(archives) < 2:
            raise ConfigurationError("an ensemble needs two or more archives")
        decoders = {"decoder": decoder, "tree_decoder": tree_decoder}
        parsers: list[Any] = []
        for index, archive in enumerate(archives):
            trained = None
            if from_archive:
                included = stored_inclusion(member_name(index), vocab)
            else:
                trained, included = open_to_include(archive)
            config = members[index] if members else with_decoders(included.config, decoders)
            parsers.append(build_without_weights(config, included.vocab))
            if trained is not None:
                parsers[index].load_state_dict(trained.state_dict())
            self.vocab = self.vocab.including(member_name(index), included)
        check_members(archives, parsers)

        self.members, first = nn.ModuleList(parsers), parsers[0]
        self.tasks, self.max_span_width = first.tasks, first.max_span_width
        self.vocab = replace(
            self.vocab, language=first.vocab.language, ontology=first.vocab.ontology
        )
        self._tagger = first._tagger
        named_modules = [dict(member.named_modules()) for member in parsers]
        self._counterparts = {
            module: [modules[name] for modules in named_modules]
            for name, module in named_modules[0].items()
            if all(name in modules for modules in named_modules)
        }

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

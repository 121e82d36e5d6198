"""A trained joint parser, with more frames to learn."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.models import Model
from more_itertools import chunked
from overrides import overrides

from semparse_models.archives.configs import (
    FINE_TUNING,
    Config,
    fine_tuned_parser,
    read_fine_tuning,
)
from semparse_models.data.inclusion import Included, build_from_files_of, build_without_weights
from semparse_models.data.vocabulary import JointVocabulary
from semparse_models.data.vocabulary_files import add_to_labels_file
from semparse_models.errors import InputError
from semparse_models.models.joint_parser import JointParser
from semparse_models.models.warm_start import copy_weights
from semparse_models.structures import Ontology, Sentence
from semparse_models.tasks.frames.extension import added_senses, names_to_learn, train_only
from semparse_models.tasks.frames.ontology import observed_ontology
from semparse_models.tasks.frames.task import FrameTask

_SENTENCES_IN_BATCH = 32


def _fit_gates(model: JointParser, sentences: Sequence[Sentence], frames: Sequence[str]) -> None:
    task = model.tasks[FrameTask.standard_name]
    if isinstance(task, FrameTask) and task.gates:
        model.eval()
        with torch.no_grad():
            batches = [model.encode(chunk) for chunk in chunked(sentences, _SENTENCES_IN_BATCH)]
        task.gates.fit(batches, frames)
        model.train()


@Model.register("fine_tuned", constructor="from_base")
class FineTuned(JointParser):
    """Its archive has an ordinary `joint_parser` config, which is made from the `record`."""

    #: The base's config, and the frames, lexical units, roles and senses that were added to it.
    record: Config

    @overrides
    def save_files(self, folder: Path) -> None:
        super().save_files(folder)
        add_to_labels_file(folder, FINE_TUNING, self.record)

    @classmethod
    def from_base(
        cls,
        vocab: Vocabulary,
        archive: str,
        keep_old: bool = True,
        decoder: dict[str, Any] | None = None,
        tree_decoder: dict[str, Any] | None = None,
    ) -> Model:
        """With `keep_old`, only the annotations' frames, and new lexical units and roles, learn."""
        if not isinstance(vocab, JointVocabulary):
            raise ConfigurationError("fine-tuning needs `vocabulary: {type: 'joint'}`")
        decoders = {"decoder": decoder, "tree_decoder": tree_decoder}
        if vocab.folder:  # A run's folder is being loaded, and its weights come next.
            config = fine_tuned_parser(read_fine_tuning(vocab.folder), decoders)
            return build_without_weights(config, vocab)

        base_config, base = Included.from_archive(archive)
        if not isinstance(base, JointParser) or FrameTask.standard_name not in base.tasks:
            raise InputError("only a joint parser with frames can be fine-tuned", archive)
        if base.vocab.language != vocab.language:
            problem = f"its language is {base.vocab.language}, and the config's is {vocab.language}"
            raise InputError(problem, archive)
        old = base.vocab.ontology
        added = observed_ontology(vocab.ontology, vocab.training_sentences, vocab.language)
        if not added.roles:
            raise ConfigurationError("the annotations have no frame to learn")
        learned = names_to_learn(old, added)
        record = {
            "model": base_config,
            "learned": learned,
            "added_senses": added_senses(old, added),
        }
        config = fine_tuned_parser(record, decoders)
        del config["type"]
        ontology = Ontology().update(old.to_json()).update(added.to_json())
        model = build_from_files_of(base, config, replace(base.vocab, ontology=ontology), cls)
        model.record = record
        copy_weights(base, model)
        _fit_gates(model, vocab.training_sentences, learned["frames"])
        if keep_old:
            train_only(model, learned)
        return model

"""A trained joint parser, with more frames to learn."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.models import Model
from more_itertools import chunked

from semparse_models.archives.configs import fine_tuned_parser
from semparse_models.data.inclusion import build_without_weights, open_to_include
from semparse_models.data.vocabulary import Included, JointVocabulary
from semparse_models.errors import InputError
from semparse_models.models.joint_parser import JointParser
from semparse_models.models.warm_start import copy_weights
from semparse_models.structures import Ontology, Sentence
from semparse_models.tasks.frames.extension import added_senses, names_to_learn, train_only
from semparse_models.tasks.frames.ontology import observed_ontology
from semparse_models.tasks.frames.task import FrameTask

_SENTENCES_IN_BATCH = 32


def _extended_vocabulary(base: Included, annotations: JointVocabulary) -> JointVocabulary:
    """The base's vocabulary, with the annotations' frames and a record of what is to be learned."""
    sentences, language = annotations.training_sentences, annotations.language
    added = observed_ontology(annotations.ontology, sentences, language)
    if not added.roles:
        raise ConfigurationError("the annotations have no frame to learn")
    old = base.vocab.ontology
    return replace(
        base.vocab,
        ontology=Ontology().update(old.to_json()).update(added.to_json()),
        fine_tuning={
            "model": base.config,
            "learned": names_to_learn(old, added),
            "added_senses": added_senses(old, added),
        },
    )


def _fit_gates(model: JointParser, sentences: Sequence[Sentence], frames: Sequence[str]) -> None:
    task = model.tasks["frames"]
    if isinstance(task, FrameTask) and task.gates:
        model.eval()
        with torch.no_grad():
            batches = [model.encode(chunk) for chunk in chunked(sentences, _SENTENCES_IN_BATCH)]
        task.gates.fit(batches, frames)
        model.train()


@Model.register("fine_tuned", constructor="from_base")
class FineTuned(Model):
    """It makes a `JointParser`, and the archive's config is that of one."""

    default_predictor = JointParser.default_predictor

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
        if vocab.fine_tuning:  # It was read from a run's folder, whose weights come next.
            return build_without_weights(fine_tuned_parser(vocab.fine_tuning, decoders), vocab)

        base, included = open_to_include(archive)
        if not isinstance(base, JointParser) or "frames" not in base.tasks:
            raise InputError("only a joint parser with frames can be fine-tuned", archive)
        if base.vocab.language != vocab.language:
            problem = f"its language is {base.vocab.language}, and the config's is {vocab.language}"
            raise InputError(problem, archive)
        extended = _extended_vocabulary(included, vocab)
        record = extended.fine_tuning or {}
        model = build_without_weights(fine_tuned_parser(record, decoders), extended)
        assert isinstance(model, JointParser)
        copy_weights(base, model)
        _fit_gates(model, vocab.training_sentences, record["learned"]["frames"])
        if keep_old:
            train_only(model, record["learned"])
        return model

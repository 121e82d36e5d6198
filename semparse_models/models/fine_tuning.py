"""A trained joint parser, with more frames to learn."""

from collections.abc import Iterable
from copy import deepcopy
from typing import Any

import torch
from allennlp.common import Params
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.models import Model

from semparse_models.data.vocabulary import JointVocabulary
from semparse_models.errors import InputError
from semparse_models.models.inclusion import opened
from semparse_models.models.joint_parser import JointParser
from semparse_models.modules.frames import UNKNOWN_UNIT
from semparse_models.structures import Ontology
from semparse_models.tasks.frames.inventory import FrameInventory

#: The weights that have a row for each frame, lexical unit or role.
_TABLES = {
    "frames.scorer.frames": "frames",
    "frames.scorer.frame_bias": "frames",
    "frames.scorer.units": "units",
    "frames.targets.scorer.units": "units",
    "frames.targets.scorer.unit_bias": "units",
    "frames.scorer.roles": "roles",
    "frames.scorer.role_bias": "roles",
}


def _ids(inventory: FrameInventory) -> dict[str, dict[str, int]]:
    units = {"": UNKNOWN_UNIT} | inventory.unit_ids
    return {"frames": inventory.frame_ids, "units": units, "roles": inventory.role_ids}


def _take_vocabulary(vocab: JointVocabulary, archive: str) -> JointParser:
    """Adds the archive's vocabulary and config to that of the new annotations."""
    base = opened(archive)
    if not isinstance(base.model, JointParser) or not base.model.frames:
        raise InputError("only a joint parser with frames can be fine-tuned", archive)
    old, own = base.model.vocab, vocab.ontology
    if old.language != vocab.language:
        problem = f"its language is {old.language}, and the config's is {vocab.language}"
        raise InputError(problem, archive)
    if not own.roles:
        raise ConfigurationError("the annotations have no frame to learn")
    config = old.labels.get("base", {}).get("model") or base.config["model"].as_dict(quiet=True)
    config.pop("initializer", None)
    roles = {role for frame in own.roles.values() for role in frame}
    new = {
        "frames": sorted(own.roles),
        "units": sorted(own.evoked),
        "roles": sorted(roles - base.model.frames.inventory.role_ids.keys()),
    }
    vocab.ontology = Ontology().update(old.ontology.to_json()).update(own.to_json())
    vocab.labels = old.labels | {"base": {"model": config, "learned": new}}
    vocab.word_features, vocab.transformer = old.word_features, old.transformer
    vocab.included, vocab.grammars, vocab.is_new = old.included, old.grammars, False
    return base.model


def _take_weights(model: Any, base: Any) -> None:
    weights, blank = base.state_dict(), model.state_dict()
    old, new = _ids(base.frames.inventory), _ids(model.frames.inventory)
    for name in _TABLES.keys() & weights.keys():
        ids = old[_TABLES[name]]
        blank[name][[new[_TABLES[name]][own] for own in ids]] = weights[name][list(ids.values())]
        weights[name] = blank[name]
    model.load_state_dict(weights)


def _train_only(model: Any, learned: dict[str, Iterable[str]]) -> None:
    ids = _ids(model.frames.inventory)
    for name, weights in model.named_parameters():
        weights.requires_grad_(name in _TABLES)
        if kind := _TABLES.get(name):
            mask = torch.zeros(len(weights), *[1] * (weights.ndim - 1))
            mask[[ids[kind][own] for own in learned[kind]]] = 1
            weights.register_hook(lambda gradient, mask=mask: gradient * mask.to(gradient))
    model.frames.calibrator.is_frozen = True


@Model.register("fine_tuned", constructor="from_base")
class FineTuned(Model):
    """It makes a `JointParser`."""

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
        """With `keep_old`, only the vectors of the annotations' frames, units and new roles learn.

        The archive is opened only if `vocab` does not yet have its config.
        """
        if not isinstance(vocab, JointVocabulary):
            raise ConfigurationError("fine-tuning needs `vocabulary: {type: 'joint'}`")
        base = None if "base" in vocab.labels else _take_vocabulary(vocab, archive)
        config, learned = (vocab.labels["base"][key] for key in ("model", "learned"))
        changes = {k: v for k, v in {"decoder": decoder, "tree_decoder": tree_decoder}.items() if v}
        model = Model.from_params(Params(deepcopy(config | changes)), vocab=vocab)
        if base:
            _take_weights(model, base)
        if keep_old:
            _train_only(model, learned)
        model.frames.sought = set(learned["frames"])
        return model

"""Puts a trained model or grammar inside another model, whose archive then stands alone."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any

from allennlp.common import Params
from allennlp.models import Model, load_archive

from semparse_models.archives.damage import damaged
from semparse_models.data.vocabulary import Included, JointVocabulary
from semparse_models.errors import InputError
from semparse_models.grammar.grammar import Grammar


def grammars_in(archive: str) -> list[Grammar]:
    if not (grammars := getattr(load_archive(archive).model.vocab, "grammars", None)):
        raise InputError("this archive has no grammar; see `allennlp grammar import`", archive)
    return list(grammars)


def grammars_from(archive: str, vocab: JointVocabulary) -> Sequence[Grammar]:
    """The archive is opened only if the vocabulary does not have its grammars already."""
    return vocab.grammars if vocab.grammar_source == archive else grammars_in(archive)


def build_without_weights(config: dict[str, Any], vocab: JointVocabulary) -> Model:
    """A model that is about to get an archive's weights, and so fetches and starts none."""
    settings = {key: value for key, value in config.items() if key != "initializer"}
    return Model.from_params(Params(deepcopy(settings)), vocab=vocab, from_archive=True)


def open_to_include(archive: str, overrides: dict[str, Any] | str = "") -> tuple[Model, Included]:
    """The archive's model, and what the vocabulary of the model that holds it must keep."""
    opened = load_archive(archive, overrides=overrides)
    config = opened.config["model"].as_dict(quiet=True)
    config.pop("initializer", None)
    return opened.model, Included(config, opened.model.vocab)


def stored_inclusion(name: str, vocab: JointVocabulary) -> Included:
    if name not in vocab.included:
        raise damaged(f"it lacks vocabulary/{name}")
    return vocab.included[name]

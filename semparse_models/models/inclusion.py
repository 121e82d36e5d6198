"""Puts a trained model inside another, whose archive then needs the first one's no more."""

from copy import deepcopy
from typing import Any

from allennlp.common import Params
from allennlp.models import Model, load_archive

from semparse_models.archives.format import find_archive
from semparse_models.data.vocabulary import Included, JointVocabulary
from semparse_models.errors import InputError
from semparse_models.grammar.grammar import Grammar


def opened(archive: str, cuda_device: int = -1, changes: str = "") -> Any:
    return load_archive(find_archive(archive), cuda_device, changes)


def grammars_in(archive: str) -> list[Grammar]:
    if not (grammars := getattr(opened(archive).model.vocab, "grammars", None)):
        raise InputError("this archive has no grammar; see `allennlp grammar import`", archive)
    return list(grammars)


def include_grammars(vocab: JointVocabulary, archive: str) -> list[Grammar]:
    """The archive's grammars. It is opened only if `vocab` does not yet have them."""
    if vocab.labels.get("grammar_source") != archive:
        vocab.grammars, vocab.labels["grammar_source"] = grammars_in(archive), archive
    return vocab.grammars


def include(
    vocab: JointVocabulary, name: str, archive: str, changes: dict[str, Any] | None = None
) -> Model:
    """The archive's model, with `changes` to its config.

    The first call opens the archive, and keeps its config and vocabulary in `vocab`. Once those
    are there, the model comes with no weights: they are among those of the model that holds it.
    """
    trained = None
    if name not in vocab.included:
        trained = opened(archive)
        config = trained.config["model"].as_dict(quiet=True)
        config.pop("initializer", None)
        vocab.included[name] = Included(config, trained.model.vocab)
    config, own_vocab = vocab.included[name]
    model = Model.from_params(Params(deepcopy(config | (changes or {}))), vocab=own_vocab)
    if trained:
        model.load_state_dict(trained.model.state_dict())
    return model

"""All that is asked of the library transformers, which is slow to import."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from inspect import signature
from typing import Any

import torch
from transformers import MODEL_MAPPING, AutoConfig, AutoModel, AutoTokenizer

from semparse_models.archives.hub_errors import cause_of
from semparse_models.errors import InputError, check_name

_MAX_WINDOW = 512
# On sentences, the plain formula trains half as fast again as the fused CPU kernel in bfloat16.
_OPTIONS = {"attn_implementation": "eager", "dtype": torch.float32}
_NAMING_CODE = re.compile("auto_map|_implementation|quantization_config|custom_|kernel_config")
#: BERT's names for dropout in attention and elsewhere, which a config may use for any model.
_ATTENTION_DROPOUT, _HIDDEN_DROPOUT = "attention_probs_dropout_prob", "hidden_dropout_prob"
_DROPOUT = re.compile("dropout|pdrop")
_ATTENTION = re.compile("attention|attn")


def _inert(config: Any) -> Any:
    """A model's configuration, without the entries by which transformers would fetch code."""
    if not isinstance(config, dict):
        return config
    return {key: _inert(value) for key, value in config.items() if not _NAMING_CODE.search(key)}


@contextmanager
def _loading(model_name: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, TypeError) as error:
        raise InputError(f"cannot load the encoder {model_name!r}: {cause_of(error)}") from None


def _with_own_dropout_names(model_name: str, settings: dict[str, Any]) -> dict[str, Any]:
    """The settings, with any of BERT's dropout keys that the model lacks replaced by its own."""
    if not settings.keys() & {_ATTENTION_DROPOUT, _HIDDEN_DROPOUT}:
        return settings
    own = AutoConfig.from_pretrained(model_name, revision=settings.get("revision")).to_dict()
    foreign = (settings.keys() & {_ATTENTION_DROPOUT, _HIDDEN_DROPOUT}) - own.keys()
    renamed = {}
    for key, value in own.items():
        in_bert = _ATTENTION_DROPOUT if _ATTENTION.search(key) else _HIDDEN_DROPOUT
        if _DROPOUT.search(key) and type(value) in (int, float) and in_bert in foreign:
            renamed[key] = float(settings[in_bert])
    return renamed | {key: value for key, value in settings.items() if key not in foreign}


def check_settings(model_name: str, settings: dict[str, Any]) -> None:
    """It fetches only the model's configuration."""
    with _loading(model_name):
        settings = _with_own_dropout_names(model_name, settings)
        config, unused = AutoConfig.from_pretrained(
            model_name, return_unused_kwargs=True, **settings
        )
        model_class = MODEL_MAPPING[type(config)]
    takers = model_class.__init__, model_class.from_pretrained
    known = {*config.to_dict(), *(key for taker in takers for key in signature(taker).parameters)}
    for key in unused.keys() & settings.keys():
        check_name(key, known, f"model.encoder.settings.{key} is not a setting of {model_name}")


def download(model_name: str, settings: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
    """The pretrained model, and all that it takes to build it again, bar its weights."""
    with _loading(model_name):
        settings = _with_own_dropout_names(model_name, settings)
        tokenizer = AutoTokenizer.from_pretrained(model_name, revision=settings.get("revision"))
        model = AutoModel.from_pretrained(model_name, **_OPTIONS, **settings)
    if not hasattr(tokenizer, "backend_tokenizer"):
        problem = f"its {type(tokenizer).__name__} cannot be saved as a tokenizer.json"
        raise InputError(f"cannot use the encoder {model_name!r}: {problem}; choose another")
    config = json.loads(model.config.to_json_string(use_diff=False))
    config.pop("_name_or_path", None)
    # RoBERTa's first two positions are reserved.
    positions = getattr(model.config, "max_position_embeddings", _MAX_WINDOW + 2) - 2
    return model, {
        "config": config,
        "tokenizer": json.loads(tokenizer.backend_tokenizer.to_str()),
        "window": min(tokenizer.model_max_length, positions, _MAX_WINDOW),
        "unknown": tokenizer.unk_token_id or 0,
        "padding": tokenizer.pad_token_id or 0,
    }


def untrained(description: dict[str, Any]) -> Any:
    config = AutoConfig.for_model(**_inert(description))
    return AutoModel.from_config(config, trust_remote_code=False, **_OPTIONS)

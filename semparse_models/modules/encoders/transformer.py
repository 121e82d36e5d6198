"""Any pretrained transformer as the encoder."""

import json
import math
from collections.abc import Sequence
from typing import Any

import torch
from allennlp.data import Vocabulary
from overrides import overrides
from torch import Tensor
from torch.nn import functional
from transformers import AutoConfig, AutoModel, AutoTokenizer

from semparse_models.errors import InputError
from semparse_models.modules.encoders.encoder import SentenceEncoder
from semparse_models.modules.encoders.word_pieces import WordPieces, like_lengths
from semparse_models.modules.precision import mixed_precision
from semparse_models.structures import Sentence

_MAX_WINDOW = 512
#: One more call of the transformer takes a CPU about as long as this many more pieces.
_CPU_OVERHEAD = 60
# On sentences, the plain formula trains half as fast again as the fused CPU kernel in bfloat16.
_OPTIONS = {"attn_implementation": "eager", "dtype": torch.float32}


def _download(model_name: str, settings: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
    """The pretrained model, and all that it takes to build it again, bar its weights."""
    try:
        tokenizer = AutoTokenizer.from_pretrained(model_name)
        model = AutoModel.from_pretrained(model_name, **_OPTIONS, **settings)
    except (OSError, ValueError, TypeError) as error:
        reason = str(error).partition("\n")[0]
        raise InputError(f"cannot load the encoder {model_name!r}: {reason}") from None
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


@SentenceEncoder.register("transformer")
class TransformerEncoder(SentenceEncoder):
    """A word's vector is the mean of its pieces'. `model_name` is a Hugging Face name or a folder.

    `settings` replaces entries of the model's own configuration, such as its dropout. The
    configuration and the tokenizer go into the vocabulary, so that an archive needs no hub.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        model_name: str,
        settings: dict[str, Any] | None = None,
        train_embeddings: bool = True,
        bfloat16: bool = False,
    ) -> None:
        super().__init__()
        if vocab.transformer is None:
            model, vocab.transformer = _download(model_name, settings or {})
        else:
            config = AutoConfig.for_model(**vocab.transformer["config"])
            model = AutoModel.from_config(config, **_OPTIONS)
        self.transformer = model.get_encoder() if model.config.is_encoder_decoder else model
        self.transformer.get_input_embeddings().requires_grad_(train_embeddings)
        self.output_dim = model.config.hidden_size
        self._bfloat16 = bfloat16
        self._pieces = WordPieces(
            json.dumps(vocab.transformer["tokenizer"]),
            *(vocab.transformer[key] for key in ("window", "unknown", "padding")),
        )
        self.train()  # A pretrained model arrives set for evaluation.

    @overrides
    def forward(self, sentences: Sequence[Sentence]) -> Tensor:
        device = self.transformer.device
        pieces = self._pieces(sentences)
        ids, mask, slots, counts = (torch.as_tensor(array, device=device) for array in pieces)
        lengths = pieces.mask.sum(axis=1)
        states = torch.zeros(*ids.shape, self.output_dim, device=device)
        for group in like_lengths(lengths, _CPU_OVERHEAD if device.type == "cpu" else math.inf):
            place = group, slice(lengths[group].max())
            with mixed_precision(device, self._bfloat16 and self.training):
                output = self.transformer(input_ids=ids[place], attention_mask=mask[place])
            states[place] = output.last_hidden_state.float()
        return functional.embedding_bag(slots, states.flatten(0, 1), counts.cumsum(0) - counts)

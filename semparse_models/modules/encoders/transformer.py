"""Any pretrained transformer as the encoder."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from overrides import overrides
from torch import Tensor, nn
from torch.nn import functional

from semparse_models.archives.damage import damaged, read_json
from semparse_models.archives.trust import refuse_from_archive
from semparse_models.data.vocabulary import JointVocabulary
from semparse_models.modules.encoders.adapters import Adapters
from semparse_models.modules.encoders.bert import Bert, is_plain_bert
from semparse_models.modules.encoders.encoder import SentenceEncoder
from semparse_models.modules.encoders.word_pieces import WordPieces, group_for_padding
from semparse_models.modules.layers import rows
from semparse_models.modules.precision import mixed_precision
from semparse_models.structures import Sentence
from semparse_models.structures.parts import Indices
from semparse_models.text.words import normalize

#: One more call of the transformer takes a CPU about as long as this many more pieces.
_CPU_OVERHEAD = 60
_SHAPES = 4
#: It has the transformer's configuration and tokenizer.
_FILE = "transformer.json"


def _shape(word: str) -> int:
    """A number under `_SHAPES`, from whether it starts with a capital and has a later one."""
    word = normalize(word)
    return word[:1].isupper() + 2 * (word[1:] != word[1:].lower())


def _stored_description(folder: Path | None) -> dict[str, Any]:
    if not (folder and (folder / _FILE).exists() and (description := read_json(folder / _FILE))):
        raise damaged("it lacks its encoder's configuration")
    return description


def _without_weights(description: dict[str, Any]) -> Any:
    if is_plain_bert(description["config"]):
        return Bert(description["config"])
    from semparse_models.modules.encoders import pretrained

    return pretrained.untrained(description["config"])


def _from_hub(model_name: str, settings: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
    refuse_from_archive("its config would download an encoder")
    from semparse_models.modules.encoders import pretrained

    model, description = pretrained.download(model_name, settings)
    if not is_plain_bert(description["config"]):
        return model, description
    bert = Bert(description["config"])
    bert.load_state_dict(bert.state_dict() | model.state_dict())  # `model` may have no pooler.
    return bert, description


@SentenceEncoder.register("transformer")
class TransformerEncoder(SentenceEncoder):
    """A word's vector is the mean of its pieces'. `model_name` is a Hugging Face name or a folder.

    `settings` replaces entries of the model's own configuration, such as its dropout. The
    configuration and the tokenizer go into the archive, so that loading it needs no hub.
    `shapes` adds to each piece a vector for its word's capitals, which an uncased model never sees.
    With `adapters`, none of the transformer's own matrices learn, its embeddings included.
    """

    is_batch_invariant = True

    def __init__(
        self,
        vocab: JointVocabulary,
        model_name: str,
        settings: dict[str, Any] | None = None,
        train_embeddings: bool = True,
        bfloat16: bool = False,
        shapes: bool = False,
        from_archive: bool = False,
        adapters: Adapters | None = None,
    ) -> None:
        super().__init__()
        if from_archive:
            self._description = _stored_description(vocab.folder)
            model = _without_weights(self._description)
        else:
            model, self._description = _from_hub(model_name, settings or {})
        has_decoder = getattr(model.config, "is_encoder_decoder", False)
        self.transformer = model.get_encoder() if has_decoder else model
        self.transformer.get_input_embeddings().requires_grad_(train_embeddings)
        if adapters:
            adapters.add_to(self.transformer)
        self.output_dim = self.transformer.config.hidden_size
        width = self.transformer.get_input_embeddings().embedding_dim
        self.shapes = nn.Parameter(torch.zeros(_SHAPES, width)) if shapes else None
        self._bfloat16 = bfloat16
        self._pieces = WordPieces(
            json.dumps(self._description["tokenizer"]),
            *(self._description[key] for key in ("window", "unknown", "padding")),
        )
        self.train()  # A pretrained model arrives set for evaluation.

    @overrides
    def save_files(self, folder: Path) -> None:
        (folder / _FILE).write_text(json.dumps(self._description))

    def _groups(self, lengths: Indices) -> list[Indices]:
        """The windows that each call of the transformer gets.

        Padding is cheap on a GPU, and our BERT skips it. On a CPU, any other transformer parses
        windows of one length at a time. Padding would change the last bits of its vectors, and
        rounding to 8 bits would magnify that change.
        """
        if isinstance(self.transformer, Bert) or self.transformer.device.type != "cpu":
            return [np.arange(len(lengths))]
        return group_for_padding(lengths, _CPU_OVERHEAD if self.training else 0)

    @overrides
    def forward(self, sentences: Sequence[Sentence]) -> Tensor:
        device = self.transformer.device
        pieces = self._pieces(sentences)
        ids, mask, slots, counts = (torch.as_tensor(array, device=device) for array in pieces)
        lengths = pieces.mask.sum(axis=1)
        inputs = self.transformer.get_input_embeddings()(ids)
        if self.shapes is not None:
            shapes = np.zeros(ids.shape, np.int64)
            words = [_shape(word) for sentence in sentences for word in sentence.words]
            shapes.flat[pieces.slots] = np.repeat(words, pieces.counts)
            inputs = inputs + rows(self.shapes, shapes.ravel()).view_as(inputs)
        states = torch.zeros(*ids.shape, self.output_dim, device=device)
        for group in self._groups(lengths):
            place = group, slice(lengths[group].max())
            with mixed_precision(device, self._bfloat16 and self.training):
                output = self.transformer(inputs_embeds=inputs[place], attention_mask=mask[place])
            states[place] = output.last_hidden_state.float()
        return functional.embedding_bag(slots, states.flatten(0, 1), counts.cumsum(0) - counts)

"""BERT and RoBERTa, with no work done on padding, except by attention in training and on a GPU.

Archives load without transformers, whose BERT is slower to import than torch. This one has the same
weights under the same names, and as much of the interface as our encoder uses.
"""

from types import SimpleNamespace
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from semparse_models.modules.activations import gelu
from semparse_models.modules.encoders import attention


def is_plain_bert(config: dict[str, Any]) -> bool:
    is_absolute = config.get("position_embedding_type", "absolute") == "absolute"
    is_bert = config.get("model_type") in ("bert", "roberta") and config.get("hidden_act") == "gelu"
    return is_bert and is_absolute and not config.get("is_decoder")


def _group(**members: nn.Module) -> Any:
    return nn.ModuleDict(members)


def _attention(query: Tensor, key: Tensor, value: Tensor, mask: Tensor, dropout: float) -> Tensor:
    """Scaled dot-product attention.

    In bfloat16 on a CPU, and at the length of a sentence, explicit matrix products and a softmax
    are faster than torch's fused kernel.
    """
    if query.dtype != torch.bfloat16 or not query.is_cpu:
        return functional.scaled_dot_product_attention(query, key, value, mask, dropout)
    scores = (query @ key.mT).mul_(query.shape[-1] ** -0.5).masked_fill_(~mask, -torch.inf)
    return functional.dropout(scores.softmax(dim=-1), dropout) @ value


class Bert(nn.Module):
    def __init__(self, config: dict[str, Any]) -> None:
        super().__init__()
        self.config = settings = SimpleNamespace(**config)
        size = settings.hidden_size
        # RoBERTa numbers its positions from just after the number of its padding piece.
        self._first_position = settings.pad_token_id + 1 if settings.model_type == "roberta" else 0

        def norm() -> nn.Module:
            return nn.LayerNorm(size, settings.layer_norm_eps)

        def table(rows: int) -> nn.Module:
            return nn.Embedding.from_pretrained(torch.zeros(rows, size), freeze=False)

        def layer() -> nn.Module:
            heads = _group(**{name: nn.Linear(size, size) for name in ("query", "key", "value")})
            mixing = _group(dense=nn.Linear(size, size), LayerNorm=norm())
            return _group(
                attention=nn.ModuleDict({"self": heads, "output": mixing}),
                intermediate=_group(dense=nn.Linear(size, settings.intermediate_size)),
                output=_group(dense=nn.Linear(settings.intermediate_size, size), LayerNorm=norm()),
            )

        self.embeddings = _group(
            word_embeddings=table(settings.vocab_size),
            position_embeddings=table(settings.max_position_embeddings),
            token_type_embeddings=table(settings.type_vocab_size),
            LayerNorm=norm(),
        )
        self.encoder = _group(
            layer=nn.ModuleList(layer() for _ in range(settings.num_hidden_layers))
        )
        self.pooler = _group(dense=nn.Linear(size, size))  # It is among the weights, and unused.

    @property
    def device(self) -> Any:
        return self.pooler.dense.weight.device

    def get_input_embeddings(self) -> Any:
        return self.embeddings.word_embeddings

    def _dropout(self, states: Tensor) -> Tensor:
        return functional.dropout(states, self.config.hidden_dropout_prob, self.training)

    def _add_and_norm(self, output: Any, update: Tensor, states: Tensor) -> Any:
        return output.LayerNorm(self._dropout(output.dense(update)).add_(states))

    def _attend_with_padding(self, projected: list[Tensor], is_piece: Tensor) -> Tensor:
        """`projected` has the queries, keys and values, each (pieces, size)."""
        # Padding takes the state of the last piece before it, and is masked.
        rows = is_piece.flatten().cumsum(0) - 1
        shape = *is_piece.shape, self.config.num_attention_heads, -1
        query, key, value = (
            each.index_select(0, rows).view(shape).transpose(1, 2) for each in projected
        )
        dropout = self.config.attention_probs_dropout_prob * self.training
        heads = _attention(query, key, value, is_piece[:, None, None], dropout)
        return heads.transpose(1, 2).flatten(2)[is_piece]

    def _attend_without_padding(self, projected: list[Tensor], is_piece: Tensor) -> Tensor:
        query, key, value = projected
        lengths = is_piece.sum(dim=1).numpy()
        return attention.attend(query, key, value, lengths, self.config.num_attention_heads)

    def forward(self, inputs_embeds: Tensor, attention_mask: Tensor) -> Any:
        """The inputs are (windows, pieces, size), and the mask (windows, pieces)."""
        tables, is_piece = self.embeddings, attention_mask.bool()
        positions = tables.position_embeddings.weight[self._first_position :][: is_piece.shape[1]]
        states = (inputs_embeds + tables.token_type_embeddings.weight[0] + positions)[is_piece]
        states = self._dropout(tables.LayerNorm(states))
        needs_torch = self.training or torch.is_grad_enabled() or torch.is_autocast_enabled("cpu")
        is_compiled = states.is_cpu and states.dtype == torch.float32 and not needs_torch
        attend = self._attend_without_padding if is_compiled else self._attend_with_padding
        for layer in self.encoder.layer:
            projected = [project(states) for project in layer.attention.self.values()]
            heads = attend(projected, is_piece)
            states = self._add_and_norm(layer.attention.output, heads, states)
            hidden = gelu(layer.intermediate.dense(states))
            states = self._add_and_norm(layer.output, hidden, states)
        padded = states.new_zeros(inputs_embeds.shape)
        padded[is_piece] = states
        return SimpleNamespace(last_hidden_state=padded)

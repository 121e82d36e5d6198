"""The paper's encoder (section 4.1)."""

from collections.abc import Sequence

import numpy as np
import torch
from allennlp.common import Lazy
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.modules.seq2seq_encoders import Seq2SeqEncoder
from overrides import overrides
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils import rnn

from semparse_models.modules.encoders.encoder import SentenceEncoder
from semparse_models.modules.layers import offsets, rows
from semparse_models.structures import Sentence
from semparse_models.structures.parts import Indices
from semparse_models.text.word_features import UNKNOWN, WordFeatures


class _Embedding(nn.Embedding):
    """Word dropout: an entry that was seen n times becomes unknown with probability α / (1 + n)."""

    drop_chance: Tensor

    def __init__(self, counts: list[int], dim: int, alpha: float) -> None:
        super().__init__(len(counts), dim)
        nn.init.normal_(self.weight, std=dim**-0.5)
        self.register_buffer("drop_chance", alpha / (1 + torch.tensor(counts)), persistent=False)

    @overrides
    def forward(self, input: Tensor) -> Tensor:
        if self.training:
            dropped = torch.rand(input.shape, device=input.device) < self.drop_chance[input]
            input = input.masked_fill(dropped, UNKNOWN)
        is_sparse = getattr(self.weight, "takes_sparse_gradient", False)  # `sparse_sgd` says so.
        return functional.embedding(input, self.weight, sparse=is_sparse)


def _masked(encoder: Seq2SeqEncoder, inputs: Tensor, lengths: list[int]) -> Tensor:
    padded = rnn.pad_sequence(list(inputs.split(lengths)), batch_first=True)  # (batch, tokens, dim)
    mask = (torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]).to(inputs.device)
    outputs: Tensor = encoder(padded, mask)
    return outputs[mask]


def _packed(lstm: nn.LSTM, inputs: Tensor, lengths: list[int]) -> Tensor:
    outputs, _ = lstm(rnn.pack_sequence(inputs.split(lengths), enforce_sorted=False))
    padded, _ = rnn.pad_packed_sequence(outputs, batch_first=True)  # (batch, tokens, dim)
    return padded[torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]]


def _padded(lstm: nn.LSTM, inputs: Tensor, lengths: list[int]) -> Tensor:
    """The same answer, by the CPU's fused kernel, which takes no packed batch.

    Each direction runs on its own, over sentences that are turned so that their padding is last.
    """
    sizes, steps, starts = np.array(lengths), np.arange(max(lengths))[:, None], offsets(lengths)
    owners = np.repeat(np.arange(len(sizes)), sizes)
    places = np.arange(len(owners)) - starts[owners]
    directions = [
        (np.minimum(steps, sizes - 1), places),
        ((sizes - 1 - steps).clip(0), sizes[owners] - 1 - places),
    ]
    state = [inputs.new_zeros(1, len(sizes), lstm.hidden_size)] * 2
    weights = map(tuple, lstm.all_weights)
    flags = {"has_biases": True, "train": True, "bidirectional": False, "batch_first": False}
    for _ in range(lstm.num_layers):
        halves = []
        for read, written in directions:
            grid = rows(inputs, (starts + read).ravel()).unflatten(0, read.shape)
            outputs, _, _ = torch.lstm(grid, state, next(weights), num_layers=1, dropout=0, **flags)
            halves.append(rows(outputs.flatten(0, 1), written * len(sizes) + owners))
        inputs = torch.cat(halves, dim=1)
    return inputs


@SentenceEncoder.register("lstm")
class LstmEncoder(SentenceEncoder):
    """A BiLSTM over word, lemma and tag vectors. `hidden_dim` is that of one direction.

    If the vocabulary has pretrained vectors, their size replaces `word_dim`. `spread` scales each
    table, pretrained or not, so that its entries start with that standard deviation. `recurrent`
    is one of AllenNLP's encoders, such as `gru`, to take the place of the BiLSTM and its settings.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        word_dim: int = 100,
        lemma_dim: int = 50,
        tag_dim: int = 50,
        hidden_dim: int = 200,
        num_layers: int = 2,
        word_dropout: float = 1.0,
        spread: float | None = None,
        recurrent: Lazy[Seq2SeqEncoder] | None = None,
    ) -> None:
        super().__init__()
        if vocab.word_features is None:
            raise ConfigurationError("the lstm encoder needs `word_features: true` in `vocabulary`")
        features: WordFeatures = vocab.word_features
        self._features = features
        self._training_indices: dict[tuple[str, ...], Indices] = {}
        word_dim = features.vector_dim or word_dim
        self.words = _Embedding(features.counts("words"), word_dim, word_dropout)
        self.lemmas = _Embedding(features.counts("lemmas"), lemma_dim, word_dropout)
        self.tags = _Embedding([0] * (1 + len(features.tags)), tag_dim, 0.0)
        if features.vectors:
            vectors = torch.from_numpy(np.stack(list(features.vectors.values())))
            self.words.weight.data[list(features.vectors)] = vectors
        if spread:
            for table in self.words, self.lemmas, self.tags:
                table.weight.data *= spread / table.weight.data.std()
        input_dim = word_dim + lemma_dim + tag_dim
        # AllenNLP's encoders have two names for the size of their input.
        self.recurrent = recurrent and recurrent.construct(
            input_size=input_dim, input_dim=input_dim
        )
        if self.recurrent is None:
            self.lstm = nn.LSTM(input_dim, hidden_dim, num_layers, bidirectional=True)
            self.output_dim = 2 * hidden_dim
        elif self.recurrent.get_input_dim() == input_dim:
            self.output_dim = self.recurrent.get_output_dim()
        else:
            raise ConfigurationError(
                f"model.encoder.recurrent takes vectors of size {self.recurrent.get_input_dim()}, "
                f"and a word's is {input_dim}; leave its input size out"
            )

    def _indices(self, sentence: Sentence) -> Indices:
        """A training sentence comes back in every epoch, and is tagged only in the first."""
        if not self.training:
            return self._features.indices(sentence)
        if sentence.words not in self._training_indices:
            self._training_indices[sentence.words] = self._features.indices(sentence)
        return self._training_indices[sentence.words]

    @overrides
    def forward(self, sentences: Sequence[Sentence]) -> Tensor:
        indices = np.concatenate(list(map(self._indices, sentences)))
        words, lemmas, tags = torch.as_tensor(indices.T, device=self.words.weight.device)
        inputs = torch.cat([self.words(words), self.lemmas(lemmas), self.tags(tags)], dim=1)
        lengths = [len(sentence) for sentence in sentences]
        if self.recurrent is not None:
            return _masked(self.recurrent, inputs, lengths)
        run = _padded if self.training and inputs.is_cpu else _packed
        return run(self.lstm, inputs, lengths)

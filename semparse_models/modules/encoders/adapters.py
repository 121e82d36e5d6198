"""Low-rank adapters (Hu et al., 2022), by which a transformer learns while its matrices stay fixed.

Only the adapters then differ from the public weights, so a shrunk archive is small. A training step
is also a third cheaper, since the matrices need no gradient.
"""

from dataclasses import dataclass
from typing import Any

import torch
from allennlp.common import FromParams
from allennlp.common.checks import ConfigurationError
from torch import Tensor, nn
from torch.nn import functional

from semparse_models.modules.int8 import FrozenInt8Matrix, has_int8
from semparse_models.modules.linear import RoundableLinear

#: GPT-2's linear layers are of a class with this name, which stores its matrix transposed.
_TRANSPOSED_LINEAR = "Conv1D"


class AdaptedLinear(RoundableLinear):
    """A linear layer whose matrix is `weight + scale · up @ down`. At first `up` is zero."""

    _merged: Tensor | None
    _half_matrix: Tensor | None

    def __init__(self, layer: Any, rank: int, scale: float, int8: bool = False) -> None:
        super().__init__(layer)
        self._scale = scale
        outputs, inputs = self._matrix.shape
        self.down = nn.Parameter(torch.empty(rank, inputs).uniform_(-1, 1) * inputs**-0.5)
        self.up = nn.Parameter(torch.zeros(outputs, rank))
        self.register_buffer("_merged", None, persistent=False)
        self.register_buffer("_half_matrix", None, persistent=False)
        self._wants_int8 = int8
        self._int8_matrix: FrozenInt8Matrix | None = None

    def _whole_matrix(self) -> Tensor:
        return torch.addmm(self._matrix, self.up, self.down, alpha=self._scale)

    def _forget_copies(self, *_: object) -> None:
        super()._forget_copies()
        self._merged = self._half_matrix = self._int8_matrix = None

    def _project_in_half_precision(self, rows: Tensor) -> Tensor:
        """Autocast would convert the matrix at every call, as it keeps only weights that learn."""
        if self._half_matrix is None:
            self._half_matrix = self._matrix.detach().to(rows.dtype)
        return functional.linear(rows, self._half_matrix, self.bias)

    def _project_in_int8(self, rows: Tensor) -> Tensor:
        if self._int8_matrix is None:
            self._int8_matrix = FrozenInt8Matrix(self._matrix)
        outputs = self._int8_matrix.project(rows)
        return outputs if self.bias is None else outputs.add_(self.bias)

    def _forward_unmerged(self, inputs: Tensor) -> Tensor:
        rows, device = inputs.flatten(0, -2), inputs.device
        if torch.is_autocast_enabled(device.type):
            rows = rows.to(torch.get_autocast_dtype(device.type))
            outputs = self._project_in_half_precision(rows)
        elif self.training and self._wants_int8 and has_int8(device):
            outputs = self._project_in_int8(rows)
        else:
            outputs = functional.linear(rows, self._matrix, self.bias)
        reduced = functional.linear(rows, self.down)
        outputs.addmm_(reduced, self.up.T.to(outputs.dtype), alpha=self._scale)
        return outputs.unflatten(0, inputs.shape[:-1])

    def _forward_unrounded(self, inputs: Tensor) -> Tensor:
        """Parsing pays nothing for the adapter, which is merged into a copy of the matrix once."""
        if self.training or torch.is_grad_enabled():
            return self._forward_unmerged(inputs)
        if self._merged is None:
            self._merged = self._whole_matrix()
        return functional.linear(inputs, self._merged, self.bias)


@dataclass
class Adapters(FromParams):
    """The config's `model.encoder.adapters`. An adapter's output is multiplied by `scale`.

    With `int8`, training on a CPU multiplies by the fixed matrices in 8-bit integers.
    """

    rank: int = 16
    scale: float = 2.0
    int8: bool = False

    def __post_init__(self) -> None:
        if self.rank < 1:
            raise ConfigurationError(f"the adapters' rank must be 1 or more, not {self.rank}")

    def add_to(self, transformer: nn.Module) -> None:
        """Adds an adapter to each linear layer. Matrices are frozen, but not biases or norms."""
        for weights in transformer.parameters():
            weights.requires_grad_(weights.ndim < 2)
        for parent in list(transformer.modules()):
            for name, layer in parent.named_children():
                if isinstance(layer, nn.Linear) or type(layer).__name__ == _TRANSPOSED_LINEAR:
                    parent.add_module(name, AdaptedLinear(layer, self.rank, self.scale, self.int8))

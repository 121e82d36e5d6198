"""Linear layers that parse in 8-bit integers, and the choice of the models that get them."""

import os
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, Self
from weakref import WeakKeyDictionary

import torch
from torch import Tensor, nn
from torch.nn import functional

from semparse_models.errors import InputError
from semparse_models.modules.int8 import Int8Matrix, has_int8

_VARIABLE = "SEMPARSE_PRECISION"
#: With fewer inputs or outputs than these, rounding would cost about as much time as it saves.
_MIN_INPUTS, _MIN_OUTPUTS = 128, 32

#: Each layer's rounded matrix. It is kept outside the layer, as it cannot be pickled.
_ROUNDED = WeakKeyDictionary[nn.Module, Int8Matrix]()


class RoundableLinear(nn.Module):
    """Takes the place of a linear layer, with the same weights under the same names.

    With `parses_in_int8`, it multiplies in 8 bits whenever it is neither training nor asked for a
    gradient, if the CPU can.
    """

    def __init__(self, layer: Any) -> None:
        super().__init__()
        self.weight, self.bias = layer.weight, layer.bias
        # GPT-2's linear layers store their matrices transposed.
        self._is_transposed = not isinstance(layer, nn.Linear)
        self.out_features, self.in_features = self._matrix.shape
        self.parses_in_int8 = False
        #: A typical input. Any vector gives the right product, and a typical one less noise.
        self.centre: Tensor | None = None
        self.training = layer.training
        self.register_load_state_dict_post_hook(type(self)._forget_copies)

    @property
    def _matrix(self) -> Tensor:
        """(outputs, inputs)"""
        matrix: Tensor = self.weight.T if self._is_transposed else self.weight
        return matrix

    def _whole_matrix(self) -> Tensor:
        """The matrix with anything that a subclass adds to it."""
        return self._matrix

    def _forget_copies(self, *_: object) -> None:
        _ROUNDED.pop(self, None)

    def train(self, mode: bool = True) -> Self:
        self._forget_copies()
        return super().train(mode)

    def _forward_unrounded(self, inputs: Tensor) -> Tensor:
        return functional.linear(inputs, self._matrix, self.bias)

    def forward(self, inputs: Tensor) -> Tensor:
        is_parsing = not (self.training or torch.is_grad_enabled())
        can_round = has_int8(inputs.device) and inputs.dtype == torch.float32
        if not (self.parses_in_int8 and is_parsing and can_round):
            return self._forward_unrounded(inputs)
        if (rounded := _ROUNDED.get(self)) is None:
            rounded = _ROUNDED[self] = Int8Matrix(self._whole_matrix(), self.centre)
        return rounded.project(inputs, self.bias)


def _wants_float32() -> bool:
    if (precision := os.environ.get(_VARIABLE) or "auto") not in ("auto", "float32"):
        raise InputError(f"{_VARIABLE} is auto or float32, and not {precision!r}")
    return precision == "float32"


def _is_wide_linear(layer: Any) -> bool:
    is_linear = type(layer) is nn.Linear or isinstance(layer, RoundableLinear)
    return is_linear and layer.in_features >= _MIN_INPUTS and layer.out_features >= _MIN_OUTPUTS


def _mean_inputs(layers: list[nn.Module], run: Callable[[], object]) -> dict[nn.Module, Tensor]:
    """For each of the layers that `run` calls. With gradients on, adapters make no copies."""
    means = {}

    def record(layer: nn.Module, arguments: tuple[Tensor, ...]) -> None:
        means[layer] = arguments[0].detach().reshape(-1, arguments[0].shape[-1]).mean(dim=0)

    with ExitStack() as hooks, torch.enable_grad():
        for layer in layers:
            hooks.enter_context(layer.register_forward_pre_hook(record))
        run()
    return means


def use_fastest_precision(model: nn.Module, run_on_sample: Callable[[], object]) -> None:
    """Has the model's wide linear layers parse in 8 bits, unless the user asks for float32.

    `run_on_sample` shows the layers a typical input.
    """
    if _wants_float32() or not has_int8(next(model.parameters()).device):
        return
    layers: list[Any] = []
    for parent in list(model.modules()):
        for name, layer in parent.named_children():
            if _is_wide_linear(layer):
                roundable = layer if isinstance(layer, RoundableLinear) else RoundableLinear(layer)
                parent.add_module(name, roundable)
                layers.append(roundable)
    if not layers:
        return
    was_training = model.training
    model.eval()
    centres = _mean_inputs(layers, run_on_sample)
    for layer in layers:
        layer.parses_in_int8, layer.centre = True, centres.get(layer)
    model.train(was_training)

"""`torch.load` reads safetensors only if both the path and the device are given as strings.

This also adds the weights that a shrunk archive omits, from its encoder's public file.
"""
# Append to: nn/util.py

from semparse_models.archives.weights import reading_weights as _reading_weights
from semparse_models.archives.weights import weights_left_out as _weights_left_out

_stock_read_state_dict = read_state_dict


def device_mapping(cuda_device: int) -> str:
    return "cpu" if cuda_device < 0 else f"cuda:{cuda_device}"


def read_state_dict(path: str | PathLike, *args: Any, **kwargs: Any) -> dict[str, torch.Tensor]:
    with _reading_weights(path):
        state = _stock_read_state_dict(str(path), *args, **kwargs)
    return state | _weights_left_out(path)

"""`huggingface_adamw` subclasses an optimizer that transformers has removed. Use torch's."""
# Stand in for the import of transformers in: training/optimizers.py

from types import SimpleNamespace

from transformers import Adafactor as _Adafactor


class _AdamW(torch.optim.AdamW):
    def __init__(self, *args: object, correct_bias: bool = True, **kwargs: object) -> None:
        if not correct_bias:
            raise ValueError("correct_bias=false is gone from transformers; leave it out")
        super().__init__(*args, **kwargs)


transformers = SimpleNamespace(AdamW=_AdamW, Adafactor=_Adafactor)

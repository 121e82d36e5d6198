"""Repairs for what has changed in the libraries under AllenNLP."""

import functools
import logging
import pkgutil
import warnings
from types import SimpleNamespace
from typing import Any

from semparse_models.compat.hooks import after_import, before_import, leave_out

logger = logging.getLogger(__name__)

leave_out("allennlp.commands.push_to_hf", "huggingface_hub no longer has the interface it used")
leave_out("allennlp.common.push_to_hf", "huggingface_hub no longer has the interface it used")
leave_out("allennlp.data.image_loader", "it needs torchvision")
leave_out("allennlp.modules.vision.grid_embedder", "it needs torchvision")
leave_out("allennlp.modules.vision.region_detector", "it needs torchvision")
leave_out("allennlp.nn.checkpoint.fairscale_checkpoint_wrapper", "it needs fairscale")
leave_out("allennlp.nn.parallel.fairscale_fsdp_accelerator", "it needs fairscale")

warnings.filterwarnings("ignore", message=r"`torch\.cuda\.amp\.", category=FutureWarning)


@before_import("allennlp.training.optimizers")
def _restore_adamw(module: Any) -> None:
    import torch
    import transformers

    class AdamW(torch.optim.AdamW):
        def __init__(self, *args: Any, correct_bias: bool = True, **kwargs: Any) -> None:
            if not correct_bias:
                raise ValueError("correct_bias=false is gone from transformers; leave it out")
            super().__init__(*args, **kwargs)

    transformers.AdamW = AdamW


@after_import("allennlp.common.cached_transformers")
def _restore_tokenizer_methods(module: Any) -> None:
    from transformers import PreTrainedTokenizerBase

    def encode_plus(self: Any, *args: Any, **kwargs: Any) -> Any:
        return self(*args, **kwargs)

    def build_inputs_with_special_tokens(self: Any, ids: list[int]) -> list[int]:
        probe = self("a", return_special_tokens_mask=True)
        special = probe["special_tokens_mask"]
        start, end = special.index(0), len(special) - special[::-1].index(0)
        return probe["input_ids"][:start] + ids + probe["input_ids"][end:]

    for method in (encode_plus, build_inputs_with_special_tokens):
        if not hasattr(PreTrainedTokenizerBase, method.__name__):
            setattr(PreTrainedTokenizerBase, method.__name__, method)

    stock = module.get_tokenizer

    @functools.wraps(stock)
    def get_tokenizer(model_name: str, **kwargs: Any) -> Any:
        kwargs.pop("add_special_tokens", None)
        return stock(model_name, **kwargs)

    module.get_tokenizer = get_tokenizer


@after_import("allennlp.training.learning_rate_schedulers.pytorch_lr_schedulers")
def _drop_verbose_from_plateau(module: Any) -> None:
    import torch

    scheduler = module.ReduceOnPlateauLearningRateScheduler

    @functools.wraps(scheduler.__init__)
    def __init__(
        self: Any, optimizer: Any, verbose: bool = False, min_lr: Any = 0, **kwargs: Any
    ) -> None:
        inner = torch.optim.lr_scheduler.ReduceLROnPlateau(optimizer, min_lr=min_lr, **kwargs)
        super(scheduler, self).__init__(inner)

    scheduler.__init__ = __init__


@after_import("allennlp.training.checkpointer")
def _allow_numpy_scalars_in_checkpoints(module: Any) -> None:
    import numpy
    import torch

    scalar = numpy.float64().__reduce__()[0]
    kinds = [type(numpy.dtype(name)) for name in ("float32", "float64", "int32", "int64", "bool")]
    torch.serialization.add_safe_globals([scalar, numpy.dtype, *kinds])  # type: ignore[list-item]


@after_import("allennlp.common.plugins")
def _register_this_project(module: Any) -> None:
    # One module, not a package: AllenNLP imports every submodule of a plugin, extras included.
    module.DEFAULT_PLUGINS = ("predictors.registry", *module.DEFAULT_PLUGINS)


@after_import("allennlp.common.util")
def _list_submodules_without_importing(module: Any) -> None:
    # `walk_packages` imports each by its bare name, and so would run a user's own `data.py`.
    module.pkgutil = SimpleNamespace(walk_packages=pkgutil.iter_modules)


@after_import("numba.core.dispatcher")
def _announce_compiling(module: Any) -> None:
    @functools.cache
    def announce() -> None:
        logger.info("Compiling the decoders, once. It can take a minute.")

    class Announcer(module.ev.Listener):
        def on_start(self, event: Any) -> None:
            announce()

        def on_end(self, event: Any) -> None:
            pass

    module.ev.register("numba:compile", Announcer())

"""Checkpoints that appear whole or not at all, and from which training goes on exactly."""

import functools
import io
import json
import os
import random
import re
from pathlib import Path
from typing import Any

from semparse_models.compat.hooks import after_import
from semparse_models.files import replacing

BEST = "best.th"

_STATE = re.compile(r"(model|training)_state_e(\d+)_b(\d+)(_w\d+)?\.th")


def _write(content: bytes | memoryview, path: str | Path) -> None:
    with replacing(Path(path)) as temporary:
        temporary.write_bytes(content)


def save(state: Any, path: str | Path) -> None:
    """`torch.save`, which on its own hides a full disk behind an error of its zip writer."""
    import torch

    torch.save(state, content := io.BytesIO())
    _write(content.getbuffer(), path)


def _states(folder: str | Path) -> dict[Path, tuple[int, int]]:
    """Each file of a checkpoint, with the epochs and batches that were done."""
    matches = ((path, _STATE.fullmatch(path.name)) for path in Path(folder).iterdir())
    return {path: (int(match[2]), int(match[3])) for path, match in matches if match}


def drop_halves(folder: Path) -> None:
    """A checkpoint is two files, and a run may have been killed between them."""
    for path in _states(folder):
        rest = path.name.partition("_")[2]
        if not all(path.with_name(f"{half}_{rest}").exists() for half in ("model", "training")):
            path.unlink()


class _Torch:
    """torch, with our `save`."""

    save = staticmethod(save)

    def __getattr__(self, name: str) -> Any:
        import torch

        return getattr(torch, name)


@after_import("allennlp.training.checkpointer")
def _repair_checkpointer(module: Any) -> None:
    # AllenNLP's patterns take a folder's brackets for wildcards, and batch 50 for batch 5.
    def find(self: Any) -> set[tuple[int, int]]:
        return set(_states(self._serialization_dir).values())

    def remove(self: Any, *moment: int) -> None:
        for path, own in _states(self._serialization_dir).items():
            if own == moment:
                path.unlink(missing_ok=True)

    module.Checkpointer._find_all_checkpoints, module.Checkpointer._remove_checkpoint = find, remove
    module.torch = _Torch()


def _random_states() -> dict[str, Any]:
    import numpy as np
    import torch

    name, keys, *rest = np.random.get_state()
    states = {"python": random.getstate(), "torch": torch.get_rng_state()}
    states["numpy"] = name, np.asarray(keys).tolist(), *rest
    return states | ({"cuda": torch.cuda.get_rng_state()} if torch.cuda.is_initialized() else {})


def _set_random_states(states: dict[str, Any]) -> None:
    import numpy as np
    import torch

    random.setstate(states["python"])
    np.random.set_state(states["numpy"])
    torch.set_rng_state(states["torch"])
    if "cuda" in states and torch.cuda.is_initialized():
        torch.cuda.set_rng_state(states["cuda"])


def _finish_epoch(trainer: Any) -> None:
    """Does again what follows an epoch's checkpoint: keeping the best weights, and stopping."""
    tracker, average = trainer._metric_tracker, trainer._moving_average
    best = os.path.join(trainer._serialization_dir, BEST)
    if not trainer._start_after_batches_in_epoch_completed:
        if tracker.is_best_so_far() and trainer._primary:
            if average:
                average.assign_average_value()
            trainer._save_model_state(best)
            if average:
                average.restore()
        if tracker.should_stop_early():
            trainer._num_epochs = trainer._start_after_epochs_completed
    trainer._best_model_filename = best if trainer._start_after_epochs_completed else None


@after_import("allennlp.training.gradient_descent_trainer")
def _repair_trainer(module: Any) -> None:
    trainer = module.GradientDescentTrainer
    get_state, restore = trainer.get_checkpoint_state, trainer._maybe_restore_checkpoint

    def get_checkpoint_state(self: Any) -> Any:
        if checkpoint := get_state(self):
            checkpoint.trainer_state["random"] = _random_states()
        return checkpoint

    def maybe_restore_checkpoint(self: Any) -> None:
        restore(self)
        if latest := self._checkpointer and self._checkpointer.find_latest_checkpoint():
            _finish_epoch(self)
            state = module.torch.load(latest[1], map_location="cpu", weights_only=True, mmap=True)
            if "random" in state:
                _set_random_states(state["random"])

    trainer.get_checkpoint_state = get_checkpoint_state
    trainer._maybe_restore_checkpoint = maybe_restore_checkpoint
    module.torch = _Torch()


@after_import("allennlp.common.util")
def _write_metrics_whole(module: Any) -> None:
    stock = module.dump_metrics

    @functools.wraps(stock)
    def dump_metrics(file_path: str | None, metrics: dict[str, Any], log: bool = False) -> None:
        if file_path:
            _write(json.dumps(metrics, indent=2).encode(), file_path)
        stock(None, metrics, log)

    module.dump_metrics = dump_metrics

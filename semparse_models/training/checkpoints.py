"""Checkpoints that appear whole or not at all."""

import io
import re
from pathlib import Path
from typing import Any

import numpy as np
import torch
from allennlp.training import Checkpointer, Trainer
from allennlp.training.trainer import TrainerCheckpoint
from overrides import overrides

from semparse_models.files import atomic_write_path

_STATE_FILE = re.compile(r"(model|training)_state_e(\d+)_b(\d+)(_w\d+)?\.th")
#: Metrics may be numpy's scalars, which `torch.load` refuses unless it is told that they are safe.
_NUMPY_SCALARS: list[Any] = [
    np.float64().__reduce__()[0],
    np.dtype,
    *(type(np.dtype(name)) for name in ("float32", "float64", "int32", "int64", "bool")),
]


def save_whole(state: Any, path: str | Path) -> None:
    """`torch.save` straight to a file would hide a full disk behind an error of its zip writer."""
    torch.save(state, content := io.BytesIO())
    with atomic_write_path(Path(path)) as temporary:
        temporary.write_bytes(content.getbuffer())


def _state_files(folder: str | Path) -> dict[Path, tuple[int, int]]:
    """Each file of a checkpoint, with the epochs and batches that were done."""
    matches = ((path, _STATE_FILE.fullmatch(path.name)) for path in Path(folder).iterdir())
    return {path: (int(match[2]), int(match[3])) for path, match in matches if match}


def delete_incomplete_checkpoints(folder: Path) -> None:
    """A checkpoint is two files, and a run may have been killed between them."""
    for path in _state_files(folder):
        rest = path.name.partition("_")[2]
        if not all(path.with_name(f"{half}_{rest}").exists() for half in ("model", "training")):
            path.unlink()


@Checkpointer.register("default", exist_ok=True)
class AtomicCheckpointer(Checkpointer):
    """It also finds files by exact name.

    AllenNLP's patterns take a folder's brackets for wildcards, and batch 50 for batch 5.
    """

    #: The trainer's part of the checkpoint that was last loaded, until the trainer takes it.
    loaded_trainer_state: dict[str, Any] | None = None

    @overrides(check_signature=False)
    def save_checkpoint(self, trainer: Trainer) -> None:
        if checkpoint := trainer.get_checkpoint_state():
            model_state, trainer_state = checkpoint
            moment = trainer_state["epochs_completed"], trainer_state["batches_in_epoch_completed"]
            paths = self._model_state_path(*moment), self._training_state_path(*moment)
            for state, path in zip((model_state, trainer_state), paths, strict=True):
                if not Path(path).exists():
                    save_whole(state, path)
        super().save_checkpoint(trainer)  # It finds the files written, and deletes older ones.

    @overrides(check_signature=False)
    def load_checkpoint(self) -> TrainerCheckpoint | None:
        with torch.serialization.safe_globals(_NUMPY_SCALARS):
            checkpoint = super().load_checkpoint()
        self.loaded_trainer_state = checkpoint and checkpoint.trainer_state
        return checkpoint

    @overrides(check_signature=False)
    def _find_all_checkpoints(self) -> set[tuple[int, int]]:
        return set(_state_files(self._serialization_dir).values())

    @overrides(check_signature=False)
    def _remove_checkpoint(self, epochs_completed: int, batches_in_epoch_completed: int) -> None:
        for path, moment in _state_files(self._serialization_dir).items():
            if moment == (epochs_completed, batches_in_epoch_completed):
                path.unlink(missing_ok=True)

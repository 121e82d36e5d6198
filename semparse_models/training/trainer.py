"""AllenNLP's trainer, which here draws curves, recovers exactly and calibrates the model."""

import logging
import os
import random
from collections.abc import Iterator
from functools import wraps
from typing import Any

import numpy as np
import torch
from allennlp.training import GradientDescentTrainer, Trainer
from allennlp.training.trainer import TrainerCheckpoint
from overrides import overrides

from semparse_models.archives.format import RUN_WEIGHTS
from semparse_models.data.sentence_field import sentence_of
from semparse_models.models.parser import Parser
from semparse_models.structures import Sentence
from semparse_models.training.checkpoints import AtomicCheckpointer, save_whole
from semparse_models.training.curves import Curves
from semparse_models.training.metric_check import check_validation_metrics

logger = logging.getLogger(__name__)


def _random_states() -> dict[str, Any]:
    name, keys, *rest = np.random.get_state()
    states = {"python": random.getstate(), "torch": torch.get_rng_state()}
    states["numpy"] = name, np.asarray(keys).tolist(), *rest
    return states | ({"cuda": torch.cuda.get_rng_state()} if torch.cuda.is_initialized() else {})


def _set_random_states(states: dict[str, Any]) -> None:
    random.setstate(states["python"])
    np.random.set_state(states["numpy"])
    torch.set_rng_state(states["torch"])
    if "cuda" in states and torch.cuda.is_initialized():
        torch.cuda.set_rng_state(states["cuda"])


@Trainer.register("gradient_descent", constructor="from_partial_objects", exist_ok=True)
class RecoveringTrainer(GradientDescentTrainer):
    """A recovered run ends with the same weights as one that was never stopped."""

    @classmethod
    # AllenNLP reads a config's keys off the signature, which `wraps` keeps.
    @wraps(GradientDescentTrainer.from_partial_objects.__func__)
    def from_partial_objects(cls, *arguments: Any, **settings: Any) -> Trainer:
        if settings.get("cuda_device") is None:  # AllenNLP would take the first GPU that it sees.
            settings["cuda_device"] = -1
            if torch.cuda.device_count():
                logger.warning("Training on the CPU. For a GPU, set trainer.cuda_device to 0.")
        trainer = super().from_partial_objects(*arguments, **settings)
        if settings.get("enable_default_callbacks", True):
            trainer._add_curves()
        trainer._check_validation_metrics()
        return trainer

    def _add_curves(self) -> None:
        """They come last, since a checkpoint gives callbacks their states by position."""
        if self._serialization_dir and not any(isinstance(c, Curves) for c in self._callbacks):
            self._callbacks.append(Curves(self._serialization_dir))

    def _check_validation_metrics(self) -> None:
        if isinstance(self.model, Parser) and self._validation_data_loader is not None:
            names = [name for _, name in self._metric_tracker.tracked_metrics]
            gold = list(map(sentence_of, self._validation_data_loader.iter_instances()))
            check_validation_metrics(self.model, names, gold)

    @property
    def _best_weights_file(self) -> str:
        return os.path.join(self._serialization_dir, RUN_WEIGHTS)

    @overrides(check_signature=False)
    def train(self) -> dict[str, Any]:
        metrics: dict[str, Any] = super().train()
        if not isinstance(self.model, Parser):
            return metrics
        self.model.finalize(self._training_sentences)
        if self._validation_data_loader is not None:
            logger.info("Calibrating the best epoch's confidences on the development data.")
            self.model.calibrate([batch["sentences"] for batch in self._validation_data_loader])
        if self._primary and self._serialization_dir:
            self._save_model_state(self._best_weights_file)
        return metrics

    def _training_sentences(self) -> Iterator[Sentence]:
        for instance in self.data_loader.iter_instances():
            yield sentence_of(instance)

    @overrides(check_signature=False)
    def get_checkpoint_state(self) -> TrainerCheckpoint | None:
        if checkpoint := super().get_checkpoint_state():
            checkpoint.trainer_state["random"] = _random_states()
        return checkpoint

    @overrides(check_signature=False)
    def _save_model_state(self, path: str) -> None:
        save_whole((self._ddp_wrapped_model or self.model).state_dict(), path)

    @overrides(check_signature=False)
    def _maybe_restore_checkpoint(self) -> None:
        super()._maybe_restore_checkpoint()
        checkpointer = self._checkpointer
        if isinstance(checkpointer, AtomicCheckpointer) and checkpointer.loaded_trainer_state:
            state, checkpointer.loaded_trainer_state = checkpointer.loaded_trainer_state, None
            self._finish_restored_epoch()
            if "random" in state:
                _set_random_states(state["random"])

    def _finish_restored_epoch(self) -> None:
        """Does again what follows an epoch's checkpoint: keeping the best weights, and stopping."""
        tracker, average = self._metric_tracker, self._moving_average
        if not self._start_after_batches_in_epoch_completed:
            if tracker.is_best_so_far() and self._primary:
                if average:
                    average.assign_average_value()
                self._save_model_state(self._best_weights_file)
                if average:
                    average.restore()
            if tracker.should_stop_early():
                self._num_epochs = self._start_after_epochs_completed
        has_best = self._start_after_epochs_completed > 0
        self._best_model_filename = self._best_weights_file if has_best else None

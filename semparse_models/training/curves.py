"""The curves that TensorBoard draws of a run."""

import time
from collections import defaultdict
from pathlib import Path
from statistics import fmean
from typing import Any

from allennlp.training import GradientDescentTrainer, TrainerCallback
from allennlp.training.util import get_train_and_validation_metrics
from overrides import overrides
from tensorboardX.event_file_writer import EventsWriter
from tensorboardX.proto.event_pb2 import Event, SessionLog
from tensorboardX.summary import scalar

from semparse_models.errors import InputError
from semparse_models.models.task_losses import TaskLosses


@TrainerCallback.register("curves")
class Curves(TrainerCallback):
    """Writes TensorBoard's events to the run's folder `log`. Every curve counts training steps.

    A point of a training curve is the mean over the steps since the last point. AllenNLP's
    `tensorboard` callback plots single batches, which here come from different corpora. It also
    writes from a thread, whose death on a full disk would block the run.

    # Parameters

    interval : How many steps lie between two points. The end of an epoch gets a point too.
    """

    def __init__(self, serialization_dir: str, interval: int = 50) -> None:
        super().__init__(serialization_dir)
        if interval < 1:
            raise InputError(f"the interval of curves is 1 or more, not {interval}")
        self._interval = interval
        self._writer: EventsWriter | None = None
        self._task_losses = TaskLosses()
        self._step_values = defaultdict[str, list[float]](list)
        self._has_validated = False

    def _write(self, step: int, group: str, values: dict[str, float]) -> None:
        if self._writer is None:
            folder = Path(self.serialization_dir, "log")
            folder.mkdir(exist_ok=True)
            # The writer names its file by the second, so a quick recovery would overwrite it.
            self._writer = EventsWriter(str(folder / "events"), f".{time.time_ns()}")
            # This hides the points that a stopped run wrote after its last checkpoint.
            restart = SessionLog(status=SessionLog.START)
            self._writer.write_event(Event(wall_time=time.time(), step=step, session_log=restart))
        for name, value in values.items():
            summary = scalar(f"{group}/{name}", value)
            self._writer.write_event(Event(wall_time=time.time(), step=step, summary=summary))
        self._writer.flush()

    def _write_training_point(self, step: int) -> None:
        means = {name: fmean(values) for name, values in self._step_values.items()}
        self._write(step, "training", means | self._task_losses.results())
        self._task_losses = TaskLosses()
        self._step_values.clear()

    @overrides(check_signature=False)
    def on_batch(
        self,
        trainer: GradientDescentTrainer,
        batch_inputs: list[Any],
        batch_outputs: list[dict[str, Any]],
        batch_metrics: dict[str, Any],
        epoch: int,
        batch_number: int,
        is_training: bool,
        is_primary: bool = True,
        batch_grad_norm: float | None = None,
        **kwargs: Any,
    ) -> None:
        self._has_validated = not is_training
        if not (is_training and is_primary):
            return
        for outputs in batch_outputs:
            self._task_losses.update(outputs.get("task_losses", TaskLosses()))
        self._step_values["loss"].append(batch_metrics["batch_loss"])
        highest_rate = max(group["lr"] or 0 for group in trainer.optimizer.param_groups)
        self._step_values["learning_rate"].append(highest_rate)
        if batch_grad_norm is not None:
            self._step_values["gradient_norm"].append(batch_grad_norm)
        if trainer._total_batches_completed % self._interval == 0:
            self._write_training_point(trainer._total_batches_completed)

    @overrides(check_signature=False)
    def on_epoch(
        self,
        trainer: GradientDescentTrainer,
        metrics: dict[str, Any],
        epoch: int,
        is_primary: bool = True,
        **kwargs: Any,
    ) -> None:
        if not is_primary:
            return
        self._write_training_point(step := trainer._total_batches_completed)
        if self._has_validated:  # Otherwise `metrics` still has an earlier epoch's scores.
            _, scores = get_train_and_validation_metrics(metrics)
            numbers = {key: each for key, each in scores.items() if isinstance(each, int | float)}
            self._write(step, "validation", numbers)

    @overrides(check_signature=False)
    def on_end(self, trainer: GradientDescentTrainer, *args: Any, **kwargs: Any) -> None:
        if self._writer is not None:
            self._writer.close()
            self._writer = None

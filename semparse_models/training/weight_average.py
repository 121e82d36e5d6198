"""The moving average of a model's weights, which is what a run validates and keeps."""

from collections.abc import Iterable
from typing import Any

from allennlp.common.checks import ConfigurationError
from allennlp.training.moving_average import ExponentialMovingAverage, MovingAverage, NamedParameter
from overrides import overrides


@MovingAverage.register("exponential", exist_ok=True)
class WeightAverage(ExponentialMovingAverage):
    """AllenNLP's average, which here survives a recovery and may sample the weights.

    With large embedding tables, averaging takes as long as a training step. So the weights are read
    only every `interval` steps, and count for all the steps since they were last read.
    """

    def __init__(
        self, parameters: Iterable[NamedParameter], interval: int = 1, **kwargs: Any
    ) -> None:
        if interval < 1:
            raise ConfigurationError(f"a moving average's interval is 1 or more, not {interval}")
        super().__init__(parameters, **kwargs)
        self._interval = interval
        #: How much of the average will be left when the weights are next read.
        self._kept_share = 1.0

    @overrides(check_signature=False)
    def apply(self, num_updates: int) -> None:
        early_decay = (self._numerator + num_updates) / (self._denominator + num_updates)
        self._kept_share *= min(self._decay, early_decay)
        if num_updates % self._interval == 0:
            self._read_weights()

    def _read_weights(self) -> None:
        for name, weights in self._parameters:
            self._shadows[name].lerp_(weights.data, 1 - self._kept_share)
        self._kept_share = 1.0

    @overrides
    def assign_average_value(self) -> None:
        self._read_weights()
        super().assign_average_value()

    @overrides(check_signature=False)
    def state_dict(self) -> dict[str, Any]:
        return {"shadows": self._shadows, "kept_share": self._kept_share}

    @overrides(check_signature=False)
    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        """AllenNLP's own would go on to average the checkpoint's copy of the weights."""
        for name, average in self._shadows.items():
            average.copy_(state_dict["shadows"][name])
        # A checkpoint of AllenNLP's own class has no steps left to read.
        self._kept_share = state_dict.get("kept_share", 1.0)

import pytest
import torch
from allennlp.common.checks import ConfigurationError
from allennlp.training.moving_average import ExponentialMovingAverage

from semparse_models.training.weight_average import WeightAverage


def averaged(kind, values, **settings):
    """The average of one weight that starts at 0, and takes the values in turn."""
    weight = torch.nn.Parameter(torch.zeros(1))
    average = kind([("weight", weight)], **settings)
    for step, value in enumerate(values, start=1):
        weight.data.fill_(value)
        average.apply(step)
    average.assign_average_value()
    return weight.item()


@pytest.mark.parametrize("settings", [{}, {"decay": 0.5}, {"decay": 1, "denominator": 5}])
def test_with_no_interval_it_is_allennlps_average(settings):
    values = [3, -1, 4, 1, -5, 9, 2, 6, 5, 3, 5, 8]
    expected = averaged(ExponentialMovingAverage, values, **settings)
    assert averaged(WeightAverage, values, **settings) == pytest.approx(expected)


def test_the_weights_that_are_read_stand_for_the_steps_before_them_and_the_last_are_read():
    expected = averaged(ExponentialMovingAverage, [3, 3, 3, 6, 6, 6, 7])
    assert averaged(WeightAverage, [1, 2, 3, 4, 5, 6, 7], interval=3) == pytest.approx(expected)


def test_a_checkpoint_of_allennlps_average_goes_on_to_follow_the_model():
    stored = ExponentialMovingAverage([("weight", torch.tensor([2.0]))]).state_dict()
    weight = torch.tensor([4.0])
    average = WeightAverage([("weight", weight)], decay=0.5)
    average.load_state_dict(stored)
    average.apply(100)
    average.assign_average_value()
    assert weight.item() == 3


def test_an_interval_of_no_steps_is_refused():
    with pytest.raises(ConfigurationError, match="1 or more"):
        WeightAverage([], interval=0)

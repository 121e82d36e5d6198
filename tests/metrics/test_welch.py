import numpy as np
import pytest
from scipy.stats import ttest_ind

from semparse_models.metrics.significance import welch_test


@pytest.mark.parametrize("seeds", [(2, 2), (3, 3), (2, 7), (10, 4)])
def test_it_agrees_with_scipy(seeds):
    random = np.random.default_rng(sum(seeds))
    first, second = random.normal(0.7, 0.01, seeds[0]), random.normal(0.68, 0.03, seeds[1])
    expected = ttest_ind(first, second, equal_var=False)
    low, high = expected.confidence_interval()
    assert welch_test(first.tolist(), second.tolist()) == pytest.approx(
        {"difference": first.mean() - second.mean(), "low": low, "high": high, "p": expected.pvalue}
    )


@pytest.mark.parametrize("spread", [1, 3])
def test_equal_systems_with_three_seeds_differ_about_one_time_in_twenty(spread):
    draws = np.random.default_rng(0).normal(size=(2000, 2, 3)) * [[1], [spread]]
    p_values = np.array([welch_test(*scores)["p"] for scores in draws.tolist()])
    assert 0.02 < (p_values < 0.05).mean() < 0.07


@pytest.mark.parametrize(("first", "second"), [([0.6], [0.0, 0.2]), ([0.6] * 3, [0.1] * 3)])
def test_there_is_no_test_without_variation_to_count(first, second):
    assert welch_test(first, second) == {"difference": pytest.approx(0.5)}

import pytest
import torch
from torch import nn

from semparse_models.modules.encoders.adapters import AdaptedLinear
from semparse_models.modules.encoders.int8 import Int8Matrix, has_int8

pytestmark = pytest.mark.skipif(not has_int8(torch.device("cpu")), reason="the CPU lacks AVX2")


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def errors_of_rows(found, expected):
    return (found - expected).norm(dim=-1) / expected.norm(dim=-1)


@pytest.mark.parametrize(
    ("rows", "inputs", "outputs"), [(1, 3, 50), (7, 100, 133), (90, 768, 256)], ids=str
)
def test_rows_of_any_size_are_projected_within_a_few_per_cent(rows, inputs, outputs):
    matrix = torch.randn(outputs, inputs)
    sizes = torch.logspace(-9, 4, rows)[:, None]
    states = (torch.randn(rows, inputs) * sizes).requires_grad_()
    gradient = torch.randn(rows, outputs) * sizes
    found = Int8Matrix(matrix).project(states)
    found.backward(gradient)
    assert errors_of_rows(found, states @ matrix.T).max() < 0.03
    assert errors_of_rows(states.grad, gradient @ matrix).max() < 0.05


def test_outliers_leave_the_other_columns_their_precision():
    matrix, states = torch.randn(64, 200), torch.randn(20, 200)
    states[:, [5, 77]] *= 1000
    matrix[:, [5, 77]] = 0
    assert errors_of_rows(Int8Matrix(matrix).project(states), states @ matrix.T).max() < 0.03


@pytest.mark.parametrize("sign", [1, -1])
def test_the_largest_products_do_not_overflow(sign):
    found = Int8Matrix(torch.full((40, 3072), float(sign))).project(torch.ones(9, 3072))
    torch.testing.assert_close(found, torch.full((9, 40), sign * 3072.0))


def test_zeros_stay_zeros_and_a_nan_is_not_hidden():
    matrix, states = torch.randn(30, 40), torch.randn(3, 40, requires_grad=True)
    matrix[4] = 0
    gradient = torch.zeros(3, 30)
    gradient[2, 0] = torch.nan
    found = Int8Matrix(matrix).project(states)
    found.backward(gradient)
    assert not found[:, 4].any()
    assert not states.grad[:2].any()
    assert states.grad[2].isnan().all()


@pytest.mark.parametrize("bias", [True, False])
def test_an_adapter_learns_as_in_floats_and_parses_in_them(bias):
    layer = nn.Linear(96, 64, bias)
    layer.weight.requires_grad_(False)
    exact, rounded = (AdaptedLinear(layer, 4, 2, int8) for int8 in (False, True))
    nn.init.normal_(exact.up, std=0.1)
    rounded.load_state_dict(exact.state_dict())
    states = torch.randn(3, 5, 96, requires_grad=True)

    def outputs_and_gradients(adapted):
        outputs = adapted(states)
        learned = [weights for weights in adapted.parameters() if weights.requires_grad]
        return outputs, *torch.autograd.grad(outputs.square().sum(), [states, *learned])

    for found, expected in zip(*map(outputs_and_gradients, (rounded, exact)), strict=True):
        assert 0 < errors_of_rows(found.flatten(), expected.flatten()) < 0.03
    with torch.no_grad():
        assert torch.equal(rounded.eval()(states), exact.eval()(states))

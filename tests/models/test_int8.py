import os
import pickle
import subprocess
import sys

import pytest
import torch
from torch import nn

from semparse_models.errors import InputError
from semparse_models.modules.activations import gelu
from semparse_models.modules.encoders.adapters import AdaptedLinear
from semparse_models.modules.int8 import FrozenInt8Matrix, Int8Matrix, has_int8
from semparse_models.modules.linear import use_fastest_precision
from tests.support import ROOT

pytestmark = pytest.mark.skipif(not has_int8(torch.device("cpu")), reason="the CPU lacks AVX2")


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def errors_of_rows(found, expected):
    return (found - expected).norm(dim=-1) / expected.norm(dim=-1)


@pytest.mark.parametrize(
    ("rows", "inputs", "outputs"), [(1, 3, 50), (7, 100, 133), (600, 768, 256)], ids=str
)
def test_rows_of_any_size_are_projected_within_a_few_per_cent(rows, inputs, outputs):
    matrix = torch.randn(outputs, inputs)
    sizes = torch.logspace(-9, 4, rows)[:, None]
    states = (torch.randn(rows, inputs) * sizes).requires_grad_()
    gradient = torch.randn(rows, outputs) * sizes
    found = FrozenInt8Matrix(matrix).project(states)
    found.backward(gradient)
    assert errors_of_rows(found, states @ matrix.T).max() < 0.03
    assert errors_of_rows(states.grad, gradient @ matrix).max() < 0.05


def test_outliers_leave_the_other_columns_their_precision():
    """Rounded as they are, these rows would be wrong by a tenth.

    The bound allows for a CPU without VNNI, whose weights have 7 bits.
    """
    matrix, states = torch.randn(64, 768), torch.randn(20, 768)
    states[:, 77], matrix[:, 77] = 45, 0
    assert errors_of_rows(Int8Matrix(matrix).project(states), states @ matrix.T).max() < 0.05


def test_a_constant_part_of_the_inputs_costs_no_precision():
    layer, constant = nn.Sequential(nn.Linear(128, 64)), 100 * torch.randn(128)
    states = constant + torch.randn(20, 128)
    expected, of_constant = layer(states), layer(constant)
    use_fastest_precision(layer, lambda: layer(constant + torch.randn(20, 128)))
    with torch.no_grad():
        found = layer.eval()(states)
    assert 1e-3 < errors_of_rows(found - of_constant, expected - of_constant).max() < 0.03


def test_a_rows_product_is_the_same_to_the_last_bit_in_any_batch():
    matrix, states, bias = Int8Matrix(torch.randn(70, 130)), torch.randn(300, 130), torch.randn(70)
    alone = torch.stack([matrix.project(row, bias) for row in states])
    assert torch.equal(matrix.project(states, bias), alone)
    assert matrix.project(states[:0]).shape == (0, 70)


@pytest.mark.parametrize("instructions", ["ALL", "AVX2"])
def test_the_largest_products_do_not_overflow_with_or_without_vnni(instructions):
    """The rotation turns a row with a single 1 into 64 entries that are all of the largest size."""
    script = (
        "import torch; from semparse_models.modules.int8 import Int8Matrix; rows = torch.eye(64); "
        "torch.testing.assert_close(Int8Matrix(rows).project(rows), rows)"
    )
    variables = os.environ | {"ONEDNN_MAX_CPU_ISA": instructions}
    assert subprocess.run([sys.executable, "-c", script], env=variables, cwd=ROOT).returncode == 0


def test_zeros_stay_zeros_and_a_nan_is_not_hidden():
    matrix, states = torch.randn(30, 40), torch.randn(3, 40, requires_grad=True)
    matrix[4] = 0
    gradient = torch.zeros(3, 30)
    gradient[2, 0] = torch.nan
    found = FrozenInt8Matrix(matrix).project(states)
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


@pytest.fixture
def network():
    adapted = AdaptedLinear(nn.Linear(128, 128), 4, 2)
    nn.init.normal_(adapted.up, std=0.1)
    return nn.Sequential(nn.Linear(128, 128), adapted, nn.Linear(128, 2)).eval()


def test_only_parsing_is_rounded_and_the_weights_keep_their_names(network):
    states, names = torch.randn(9, 128), list(network.state_dict())
    exact = network(states)
    use_fastest_precision(network, lambda: network(torch.randn(20, 128)))
    assert list(network.state_dict()) == names
    assert torch.equal(network(states), exact)
    with torch.no_grad():
        assert 1e-4 < errors_of_rows(network(states).flatten(), exact.flatten()) < 0.03
        assert torch.equal(pickle.loads(pickle.dumps(network))(states), network(states))
        assert torch.equal(network.train()(states), exact)


@torch.no_grad()
def test_new_weights_are_rounded_anew(network):
    use_fastest_precision(network, lambda: network(torch.randn(20, 128)))
    network(states := torch.randn(9, 128))
    weights = {name: torch.randn_like(each) for name, each in network.state_dict().items()}
    network.load_state_dict(weights)
    assert errors_of_rows(network(states).flatten(), network.train()(states).flatten()) < 0.05


@torch.no_grad()
def test_the_user_may_ask_for_float32(network, monkeypatch):
    exact = network(states := torch.randn(9, 128))
    monkeypatch.setenv("SEMPARSE_PRECISION", "float32")
    use_fastest_precision(network, lambda: network(torch.randn(20, 128)))
    assert torch.equal(network(states), exact)
    monkeypatch.setenv("SEMPARSE_PRECISION", "fp32")
    with pytest.raises(InputError, match="auto or float32"):
        use_fastest_precision(network, lambda: network(torch.randn(20, 128)))


@torch.no_grad()
def test_the_compiled_gelu_is_torchs():
    values = torch.cat([torch.linspace(-12, 12, 5001), torch.tensor([-1e6, 1e6, torch.nan])])
    expected = nn.functional.gelu(values.double()).float()
    torch.testing.assert_close(gelu(values), expected, atol=5e-6, rtol=1e-6, equal_nan=True)

from copy import deepcopy

import pytest
import torch
from allennlp.models import load_archive
from safetensors.torch import load
from transformers import AutoConfig, AutoModel, T5EncoderModel

from semparse_models.modules.encoders.adapters import AdaptedLinear, Adapters
from tests.command_line import allennlp
from tests.commands.test_train import train
from tests.support import archived

SIZES = {"vocab_size": 9, "hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 2}
PIECES = torch.tensor([[3, 4, 5]])


@pytest.mark.parametrize("kind", ["bert", "roberta", "gpt2", "t5"])
def test_an_adapter_is_a_change_to_its_matrix(kind):
    config = AutoConfig.for_model(kind, **SIZES)
    plain = (T5EncoderModel(config) if kind == "t5" else AutoModel.from_config(config)).eval()
    Adapters(rank=2, scale=3).add_to(adapted := deepcopy(plain))
    adapted.eval()
    with torch.no_grad():
        torch.testing.assert_close(adapted(PIECES)[0], plain(PIECES)[0])
        state = adapted.state_dict()
        layers = {n: m for n, m in adapted.named_modules() if isinstance(m, AdaptedLinear)}
        assert len(layers) >= 4
        for name, layer in layers.items():
            state[f"{name}.up"] = torch.randn_like(layer.up) / 10
            change = 3 * state[f"{name}.up"] @ layer.down
            plain.get_submodule(name).weight += change.T if kind == "gpt2" else change
        adapted.load_state_dict(state)
        merged = adapted(PIECES)[0]
    for found in merged, adapted(PIECES)[0]:
        torch.testing.assert_close(found, plain(PIECES)[0], atol=1e-4, rtol=1e-4)


def test_in_bfloat16_an_adapter_learns_as_in_floats_and_follows_a_loaded_matrix():
    torch.manual_seed(0)
    adapted = AdaptedLinear(torch.nn.Linear(96, 64), rank=4, scale=2)
    states = torch.randn(3, 5, 96, requires_grad=True)

    def outputs_and_gradients(in_bfloat16):
        with torch.autocast("cpu", torch.bfloat16, enabled=in_bfloat16):
            outputs = adapted(states).float()
        learned = states, adapted.up, adapted.down, adapted.bias
        return outputs, *torch.autograd.grad(outputs.square().sum(), learned)

    for _ in range(2):
        weights = adapted.state_dict()
        adapted.load_state_dict({name: torch.randn_like(weights[name]) for name in weights})
        for found, expected in zip(*map(outputs_and_gradients, (True, False)), strict=True):
            assert 0 < (found - expected).norm() / expected.norm() < 0.02


def test_a_shrunk_archive_has_only_the_adapters_of_its_transformer(tiny_transformer, tmp_path):
    encoder = {"type": "transformer", "model_name": tiny_transformer, "adapters": {"rank": 2}}
    result = train(tmp_path, {"model.encoder": encoder, "trainer.num_epochs": 2})
    assert result.status == 0, result.err
    whole, small = tmp_path / "run/model.tar.gz", tmp_path / "small.tar.gz"
    assert allennlp("shrink", whole, "--output", small).status == 0
    stored = load(archived(small, "weights.safetensors"))
    matrices = [n for n in stored if n.startswith("encoder.transformer") and stored[n].ndim > 1]
    assert {name.rpartition(".")[2] for name in matrices} == {"down", "up"}
    assert stored["encoder.transformer.encoder.layer.0.output.dense.up"].any()
    before, after = (load_archive(path).model.state_dict() for path in (whole, small))
    torch.testing.assert_close(after, before, rtol=2**-8, atol=0)

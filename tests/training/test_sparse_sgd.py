from types import SimpleNamespace

import pytest
import torch
from allennlp.common import Params
from allennlp.training import GradientDescentTrainer
from allennlp.training.optimizers import Optimizer

import predictors.registry  # noqa: F401
from semparse_models.modules.encoders.lstm import LstmEncoder
from semparse_models.structures import Sentence
from semparse_models.text.word_features import WordFeatures

CORPUS = [Sentence.from_words(text.split()) for text in ("a b a a", "c", "d b", "never seen")]


def trained(kind, clipping, **settings):
    """The weights after 20 steps, and whether their gradients were sparse."""
    torch.manual_seed(0)
    vocab = SimpleNamespace(word_features=WordFeatures.learn(CORPUS, None))
    model = LstmEncoder(vocab, 4, 2, 2, hidden_dim=3, word_dropout=0)
    model.vocab = vocab
    params = Params({"type": kind, "lr": 0.5, "weight_decay": 5e-5} | settings)
    optimizer = Optimizer.from_params(params, model_parameters=list(model.named_parameters()))
    loader = SimpleNamespace(set_target_device=lambda device: None)
    trainer = GradientDescentTrainer(model, optimizer, loader, cuda_device=-1, **clipping)
    for step in range(20):
        optimizer.zero_grad()
        (10 * model(CORPUS[step % 2 : 3])).sin().sum().backward()
        is_sparse = model.words.weight.grad.is_sparse
        trainer.rescale_gradients()
        trainer.clip_gradient()
        optimizer.step()
    return model.state_dict(), is_sparse


@pytest.mark.parametrize("clipping", [{"grad_norm": 0.02}, {"grad_clipping": 0.002}])
def test_it_takes_the_steps_of_dense_sgd(clipping):
    (found, is_sparse), (expected, _) = trained("sparse_sgd", clipping), trained("sgd", clipping)
    assert is_sparse
    torch.testing.assert_close(found, expected, rtol=1e-4, atol=2e-5)


def test_the_fused_step_is_the_same():
    found, _ = trained("sparse_sgd", {}, lr=0.01, parameter_groups=[[[""], {"fused": True}]])
    torch.testing.assert_close(found, trained("sgd", {}, lr=0.01)[0], rtol=1e-4, atol=2e-5)


def test_with_momentum_it_is_dense_sgd():
    found, expected = (
        trained(kind, {"grad_norm": 1.0}, momentum=0.9) for kind in ("sparse_sgd", "sgd")
    )
    torch.testing.assert_close(found, expected, rtol=0, atol=0)

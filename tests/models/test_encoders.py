from copy import deepcopy
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from torch.nn.functional import scaled_dot_product_attention
from transformers import AutoConfig, AutoModel, AutoTokenizer, T5Config

from semparse_models.modules.encoders.attention import attend
from semparse_models.modules.encoders.bert import Bert
from semparse_models.modules.encoders.lstm import LstmEncoder
from semparse_models.modules.encoders.transformer import TransformerEncoder
from semparse_models.modules.encoders.word_pieces import group_for_padding
from semparse_models.structures import Sentence
from semparse_models.text.word_features import WordFeatures
from tests.models.tiny_encoders import tiny_encoder
from tests.support import save


@pytest.fixture
def transformer(tiny_transformer):
    return TransformerEncoder(SimpleNamespace(folder=None), str(tiny_transformer)).eval()


def test_a_words_vector_is_the_mean_of_its_pieces(transformer, tiny_transformer):
    inputs = AutoTokenizer.from_pretrained(tiny_transformer)("Kim ran", return_tensors="pt")
    (states,) = AutoModel.from_pretrained(tiny_transformer)(**inputs).last_hidden_state
    expected = torch.stack([states[1:4].mean(dim=0), states[4:7].mean(dim=0)])
    torch.testing.assert_close(transformer([Sentence.from_words(["Kim", "ran"])]), expected)


def test_both_spellings_of_a_bracket_get_one_vector(tiny_transformer):
    vocab = SimpleNamespace(transformer=None)
    encoder = TransformerEncoder(vocab, str(tiny_transformer), shapes=True).eval()
    torch.nn.init.normal_(encoder.shapes)
    escaped, plain = (encoder([Sentence.from_words([word, "a"])]) for word in ("-LRB-", "("))
    torch.testing.assert_close(escaped, plain)


def test_every_word_gets_a_vector_whatever_the_window_and_the_batch(transformer):
    words = [["a"], ["word", "\u200b", "[SEP]"] * 60, *[["to", "be"]] * 9]
    sentences = [Sentence.from_words(own) for own in words]
    together = transformer(sentences)
    assert together.shape == (199, 16)
    torch.testing.assert_close(together, torch.cat([transformer([s]) for s in sentences]))


def test_an_encoder_may_have_only_a_sentencepiece_file(tmp_path):
    sentencepiece = pytest.importorskip("sentencepiece")
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(["kim sold the boat", "lee bought a book"]),
        model_prefix=tmp_path / "spiece",
        vocab_size=19,
        hard_vocab_limit=False,
    )
    config = T5Config(vocab_size=200, d_model=8, d_kv=4, d_ff=8, num_layers=1, num_heads=2)
    AutoModel.from_config(config).save_pretrained(tmp_path)
    encoder = TransformerEncoder(SimpleNamespace(transformer=None), str(tmp_path)).eval()
    kim, lee = encoder([Sentence.from_words([name]) for name in ("kim", "lee")])
    assert not torch.allclose(kim, lee)


@pytest.mark.parametrize("kind", ["distilbert", "modernbert", "roberta", "mpnet", "gpt2"])
def test_berts_dropout_keys_set_any_models_dropout(tiny_transformer, tmp_path, kind):
    folder = str(tiny_encoder(kind, tiny_transformer, tmp_path))
    sentences = [Sentence.from_words(["Kim", "ran"])]

    def is_random(attention, hidden):
        settings = {"attention_probs_dropout_prob": attention, "hidden_dropout_prob": hidden}
        encoder = TransformerEncoder(SimpleNamespace(folder=None), folder, settings)
        return not encoder(sentences).equal(encoder(sentences))

    assert [is_random(0, 0), is_random(0.5, 0), is_random(0, 0.5)] == [False, True, True]


def test_a_models_own_dropout_key_overrules_berts(tiny_transformer, tmp_path):
    folder = str(tiny_encoder("modernbert", tiny_transformer, tmp_path))
    settings = {"hidden_dropout_prob": 0.2, "mlp_dropout": 0.3}
    config = TransformerEncoder(SimpleNamespace(folder=None), folder, settings).transformer.config
    assert (config.embedding_dropout, config.mlp_dropout, config.attention_dropout) == (0.2, 0.3, 0)


def test_windows_are_padded_apart_only_where_it_pays():
    lengths = np.array([10, 50, 11, 48, 12])
    assert [sorted(group) for group in group_for_padding(lengths, 60)] == [[0, 2, 4], [1, 3]]
    assert [sorted(group) for group in group_for_padding(lengths, 200)] == [[0, 1, 2, 3, 4]]


def test_the_lstm_starts_from_pretrained_vectors_and_drops_rare_words(tmp_path):
    corpus = [Sentence.from_words(["rare", *["the"] * 9])]
    features = WordFeatures.learn(corpus, save(tmp_path / "v.txt", "rare 1 2\nthe 3 4\n"))
    embedding = LstmEncoder(SimpleNamespace(word_features=features)).words
    words = torch.tensor([features.words["rare"], features.words["the"]])
    assert embedding.eval()(words).tolist() == [[1, 2], [3, 4]]
    torch.manual_seed(0)
    kept = embedding.train()(words.repeat(5000, 1))[..., 0] == torch.tensor([1, 3])
    assert kept.float().mean(dim=0).tolist() == pytest.approx([1 - 1 / 2, 1 - 1 / 10], abs=0.03)


def test_spread_scales_pretrained_vectors_alike(tmp_path):
    corpus = [Sentence.from_words(["a", "b"])]
    features = WordFeatures.learn(corpus, save(tmp_path / "v.txt", "a 1 2\nb 3 4\n"))
    encoder = LstmEncoder(SimpleNamespace(word_features=features), spread=0.5)
    for table in encoder.words, encoder.lemmas, encoder.tags:
        assert table.weight.std().item() == pytest.approx(0.5)
    vectors = encoder.words.weight[[features.words["a"], features.words["b"]]].flatten()
    assert (vectors / vectors[0]).tolist() == pytest.approx([1, 2, 3, 4])


def test_the_lstm_trains_on_the_vectors_that_it_parses_with():
    corpus = [Sentence.from_words(text.split()) for text in ("a b c", "d", "e f a b c d", "b a")]
    vocab = SimpleNamespace(word_features=WordFeatures.learn(corpus, None))
    encoder, results = LstmEncoder(vocab, hidden_dim=5, word_dropout=0), []
    for training in (True, False):
        vectors = encoder.train(training)(corpus)
        results.append((vectors, torch.autograd.grad(vectors.sin().sum(), [*encoder.parameters()])))
    torch.testing.assert_close(*results)


def test_shapes_tell_an_uncased_model_of_capitals(transformer, tiny_transformer):
    shaped = TransformerEncoder(
        SimpleNamespace(transformer=None), str(tiny_transformer), shapes=True
    ).eval()
    sentences = [Sentence.from_words([word]) for word in ("us", "Us", "US", "uS")]
    torch.testing.assert_close(shaped(sentences), transformer(sentences))
    torch.nn.init.normal_(shaped.shapes)
    assert torch.pdist(transformer(sentences)).max() < 1e-5 < torch.pdist(shaped(sentences)).min()


@pytest.mark.parametrize("kind", ["bert", "roberta"])
@pytest.mark.parametrize(("in_bfloat16", "tolerance"), [(False, 1e-5), (True, 0.05)])
def test_our_bert_has_the_states_and_gradients_of_that_of_transformers(
    kind, in_bfloat16, tolerance
):
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "intermediate_size": 32, "num_attention_heads": 2, "vocab_size": 9}
    config = AutoConfig.for_model(kind, num_hidden_layers=2, **sizes)
    theirs, ours = AutoModel.from_config(config).eval(), Bert(config.to_dict()).eval()
    for weights in theirs.parameters():
        torch.nn.init.normal_(weights, mean=1 if weights.ndim == 1 else 0, std=0.2)
    ours.load_state_dict(theirs.state_dict())
    inputs, direction = torch.randn(3, 6, 16, requires_grad=True), torch.randn(12, 16)
    mask = torch.arange(6) < torch.tensor([[4], [6], [2]])

    def states_and_gradient(model):
        states = model(inputs_embeds=inputs, attention_mask=mask.long()).last_hidden_state[mask]
        return states, *torch.autograd.grad((states * direction).sum(), inputs)

    with torch.autocast("cpu", torch.bfloat16, enabled=in_bfloat16):
        results = states_and_gradient(ours)
    for found, expected in zip(results, states_and_gradient(theirs), strict=True):
        assert (found - expected).norm() / expected.norm() < tolerance


@pytest.mark.parametrize("settings", [{}, {"add_pooling_layer": False}])
def test_our_bert_starts_from_the_pretrained_weights_and_trains_with_dropout(
    tiny_transformer, settings
):
    ours = TransformerEncoder(SimpleNamespace(transformer=None), str(tiny_transformer), settings)
    assert isinstance(ours.transformer, Bert)
    theirs = deepcopy(ours)
    theirs.transformer = AutoModel.from_pretrained(tiny_transformer)
    sentences = [Sentence.from_words(own.split()) for own in ("Kim sold a boat .", "Go !")]
    torch.testing.assert_close(ours.eval()(sentences), theirs.eval()(sentences))
    assert not ours.train()(sentences).allclose(theirs(sentences), atol=1e-3)


@pytest.mark.parametrize(("heads", "head_size", "spread"), [(1, 1, 1), (3, 7, 10), (12, 32, 1)])
def test_the_compiled_attention_is_torchs(heads, head_size, spread):
    torch.manual_seed(0)
    lengths = [1, 17, 2, 16, 67]
    inputs = spread * torch.randn(3, sum(lengths), heads * head_size)
    windows = (
        each.unflatten(2, (heads, -1)).transpose(1, 2) for each in inputs.double().split(lengths, 1)
    )
    expected = torch.cat([scaled_dot_product_attention(*window) for window in windows], dim=1)
    found = attend(*inputs, np.array(lengths), heads)
    expected = expected.transpose(0, 1).flatten(1).float()
    torch.testing.assert_close(found, expected, atol=1e-5 * spread**2, rtol=0)

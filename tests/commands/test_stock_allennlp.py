"""AllenNLP's own models and parts work under our command, on current libraries."""

import json
import tarfile

import pytest
import torch
from allennlp.common import Params, Registrable
from allennlp.data.token_indexers import PretrainedTransformerIndexer
from allennlp.data.tokenizers import PretrainedTransformerTokenizer
from allennlp.training.learning_rate_schedulers import LearningRateScheduler
from allennlp.training.optimizers import Optimizer

from tests.command_line import allennlp
from tests.support import CONFIGS, SAMPLE, save

TAGGER = {
    "dataset_reader": {"type": "sequence_tagging"},
    "train_data_path": "tagged.tsv",
    "data_loader": {"batch_size": 2},
    "model": {
        "type": "simple_tagger",
        "text_field_embedder": {"token_embedders": {"tokens": {"embedding_dim": 8}}},
        "encoder": {"type": "gru", "input_size": 8, "hidden_size": 8},
    },
    "trainer": {"num_epochs": 10, "optimizer": {"type": "huggingface_adamw", "lr": 0.1}},
}


@pytest.fixture(scope="module")
def tagger_folder(made_once):
    def train(folder):
        save(folder / "tagged.tsv", "cats###N\tsleep###V\ndogs###N\tbark###V\tloudly###R\n")
        save(folder / "tagger.json", json.dumps(TAGGER))
        result = allennlp("train", "tagger.json", "-s", "run", cwd=folder)
        assert result.status == 0, result.err

    return made_once("stock tagger", train)


def test_a_simple_tagger_is_evaluated(tagger_folder):
    metrics = allennlp("evaluate", "run/model.tar.gz", "tagged.tsv", cwd=tagger_folder).json()
    assert metrics["accuracy"] == 1


def test_a_simple_tagger_predicts(tagger_folder):
    flags = "--use-dataset-reader", "--predictor", "text_classifier"
    result = allennlp("predict", "run/model.tar.gz", "tagged.tsv", *flags, cwd=tagger_folder)
    assert result.status == 0, result.err
    assert '"tags": ["N", "V", "R"]' in result.out


def test_a_stock_archive_is_refused_as_a_pickle_and_the_remedy_works(tagger_folder, tmp_path):
    stock = tmp_path / "stock.tar.gz"
    with tarfile.open(stock, "w:gz") as tar:
        for name in ("config.json", "vocabulary"):
            tar.add(tagger_folder / "run" / name, name)
        tar.add(tagger_folder / "run/best.th", "weights.th")
    message = allennlp("evaluate", stock, "tagged.tsv", cwd=tagger_folder).refusal()
    assert "pickle" in message and "best.th" in message and "damaged" not in message

    with tarfile.open(stock) as tar:
        tar.extractall(unpacked := tmp_path / "unpacked", filter="data")
    (unpacked / "weights.th").rename(unpacked / "best.th")
    assert allennlp("evaluate", unpacked, "tagged.tsv", cwd=tagger_folder).json()["accuracy"] == 1


def test_a_gru_serves_in_our_recurrent_encoder(tmp_path):
    gru = {"type": "gru", "input_size": 64, "hidden_size": 32, "bidirectional": True}
    overrides = {"model.encoder.recurrent": gru, "trainer.num_epochs": 4}
    result = allennlp("train", CONFIGS / "sample.jsonnet", "-s", tmp_path, "-o", overrides)
    assert result.status == 0, result.err
    corpora = {"trees": SAMPLE / "trees/dev.mrg"}
    assert allennlp("evaluate", tmp_path / "model.tar.gz", corpora).json()["trees_f1"] > 0.5


def test_a_mistyped_command_is_offered_ours():
    result = allennlp("prase")
    assert result.status == 2 and "parse" in result.err and "Traceback" not in result.err


def test_every_name_whose_import_is_put_off_can_be_had():
    from importlib import import_module

    from allennlp._index import EXPORTS, REGISTERED

    for package, names in EXPORTS.items():
        assert all(getattr(import_module(package), name) for name in names)
    bases = {base.__name__: base for base in Registrable._registry}
    for base, names in REGISTERED.items():
        assert all(bases[base].by_name(name) for name in names)


def test_the_plateau_scheduler_lowers_the_learning_rate():
    weights = [("weight", torch.nn.Parameter(torch.zeros(1)))]
    optimizer = Optimizer.from_params(Params({"type": "sgd", "lr": 1}), model_parameters=weights)
    settings = Params({"type": "reduce_on_plateau", "factor": 0.5, "patience": 0})
    scheduler = LearningRateScheduler.from_params(settings, optimizer=optimizer)
    for loss in (1.0, 2.0):
        scheduler.step(loss)
    assert optimizer.param_groups[0]["lr"] == 0.5


def test_the_transformer_tokenizer_adds_special_tokens(tiny_transformer):
    tokens = PretrainedTransformerTokenizer(str(tiny_transformer)).tokenize("a b")
    assert [token.text for token in tokens] == ["[CLS]", "a", "b", "[SEP]"]
    indexer = PretrainedTransformerIndexer(str(tiny_transformer), max_length=3)
    folded = indexer._postprocess_output({"token_ids": [token.text_id for token in tokens]})
    start, first, second, end = (token.text_id for token in tokens)
    assert folded["token_ids"] == [start, first, end, start, second, end]

import gc
import os
import shutil
import string

import pytest
from filelock import FileLock

from tests.command_line import allennlp
from tests.serving import serving
from tests.support import CONFIGS

# The workers share the cores. With a thread for every core in each of them, torch's threads mostly
# wait for one another, and a tiny model trains five times as slowly.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("GOMP_SPINCOUNT", "10000")  # As the command does.


def pytest_addoption(parser):
    parser.addoption("--gpu", action="store_true", help="fail, and do not skip, with no GPU")


def pytest_collection_finish():
    gc.freeze()  # Or each full collection would go through the libraries that are now loaded.


@pytest.fixture(scope="session", autouse=True)
def compiled_kernels():
    """Tests run the kernels that users mostly do, even on a machine that has not compiled them."""
    from semparse_models.inference.interpreting import stop_interpreting

    stop_interpreting()


@pytest.fixture(scope="session")
def made_once(tmp_path_factory):
    """Gives the folder of a name, which a function fills once for all of pytest's workers."""
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base

    def folder_of(name, fill):
        folder = shared / name
        with FileLock(shared / f"{name}.lock"):
            if not (shared / f"{name}.done").exists():
                shutil.rmtree(folder, ignore_errors=True)
                folder.mkdir()
                fill(folder)
                (shared / f"{name}.done").touch()
        return folder

    return folder_of


@pytest.fixture(scope="session")
def run_folder(made_once):
    """The sample config's run, as a new user makes it. Its configs and corpora are then deleted."""

    def train(folder):
        for command in (["init", "."], ["train", "training_configs/sample.jsonnet", "-s", "run"]):
            result = allennlp(*command, cwd=folder)
            assert (result.status, result.out) == (0, ""), result.err
        shutil.rmtree(folder / "training_configs")

    return made_once("sample run", train) / "run"


@pytest.fixture
def checkout(tmp_path, run_folder, monkeypatch):
    """A folder like a checkout after `make demo`."""
    shutil.copytree(CONFIGS, tmp_path / "training_configs")
    shutil.copytree(run_folder, tmp_path / "runs/demo")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture(scope="session")
def archive(run_folder):
    return run_folder / "model.tar.gz"


@pytest.fixture(scope="session")
def predictor(archive):
    from allennlp.predictors import Predictor

    return Predictor.from_path(archive)


@pytest.fixture(scope="session")
def coreference_archive(made_once):
    """A tiny model of coreference, which knows the stories in `sample/coreference/train.txt`."""

    def train(folder):
        by_heart = {
            "validation_data_path.stories": CONFIGS / "sample/coreference/train.txt",
            "data_loader.held_out": {},
            "trainer.validation_metric": "-loss",
            "trainer.num_epochs": 50,
        }
        config = CONFIGS / "sample_coreference.jsonnet"
        result = allennlp("train", config, "-s", folder / "run", "-o", by_heart)
        assert result.status == 0, result.err

    return made_once("coreference run", train) / "run/model.tar.gz"


@pytest.fixture(scope="session")
def address(archive):
    with serving(archive) as (_, own):
        yield own


@pytest.fixture(scope="session")
def tiny_transformer(tmp_path_factory):
    """The folder of an untrained BERT that spells words letter by letter, 30 pieces at a time."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    folder = tmp_path_factory.mktemp("transformer")
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *string.punctuation]
    pieces += [prefix + letter for prefix in ("", "##") for letter in string.ascii_lowercase]
    BertTokenizer(vocab={piece: i for i, piece in enumerate(pieces)}).save_pretrained(folder)
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=len(pieces),
        hidden_size=16,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=16,
        max_position_embeddings=32,
    )
    BertModel(config).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def pretrained(made_once, tiny_transformer):
    """An archive on a transformer whose embeddings did not learn, and that transformer's folder."""

    def train(folder):
        source = shutil.copytree(tiny_transformer, folder / "encoder")
        encoder = {"type": "transformer", "model_name": source, "train_embeddings": False}
        overrides = {"model.encoder": encoder, "trainer.num_epochs": 5}
        config = CONFIGS / "sample.jsonnet"
        result = allennlp("train", config, "-s", folder / "run", "-o", overrides)
        assert result.status == 0, result.err

    folder = made_once("transformer run", train)
    return folder / "run/model.tar.gz", folder / "encoder"

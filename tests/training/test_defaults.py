"""What a run takes from its training settings, and what it must not."""

import json

import pytest
import torch
from allennlp.data.dataset_readers import MultiTaskDatasetReader
from safetensors.torch import load

from dataset_readers.readers import FrameNetReader, SdpReader
from semparse_models.archives.readers import without_limits
from semparse_models.data.sentence_field import sentence_of
from semparse_models.training.defaults import add_defaults
from semparse_models.training.loader import MixedLoader
from tests.command_line import allennlp
from tests.support import CONFIGS, SAMPLE, archived, read, save, written

RELEASE = SAMPLE / "framenet"
ONLY_FRAMES = {
    "validation_data_path": {"frames": f"{RELEASE}#dev"},
    "model.dm": None,
    "model.trees": None,
    "model.tasks": {},
    "model.frames.cross_task": False,
    "trainer.num_epochs": 1,
}


def train(folder, overrides):
    result = allennlp("train", CONFIGS / "sample.jsonnet", "-s", folder, "-o", overrides)
    assert result.status == 0, result.err
    return json.loads((folder / "metrics.json").read_text())


def slice_of_release(folder):
    return save(folder / "train.jsonl", written(read(f"{RELEASE}#train", "framenet"), "jsonl"))


def test_framenet_in_json_lines_trains_the_same_model_as_the_release(tmp_path):
    weights = []
    for name, path in ("release", f"{RELEASE}#train"), ("slice", slice_of_release(tmp_path)):
        train(tmp_path / name, ONLY_FRAMES | {"train_data_path": {"frames": path}})
        weights.append(load(archived(tmp_path / name / "model.tar.gz", "weights.safetensors")))
    torch.testing.assert_close(*weights, rtol=0, atol=0)


@pytest.mark.parametrize("is_framenet", [True, False])
def test_a_held_out_release_gives_its_ontology_only_to_its_own_frames(tmp_path, is_framenet):
    corpus = slice_of_release(tmp_path) if is_framenet else SAMPLE / "custom/repairs.jsonl"
    config = {
        "dataset_reader": {"readers": {"frames": {"type": "framenet"}}},
        "train_data_path": {"frames": str(corpus)},
        "data_loader": {"type": "mixed", "held_out": {"framenet": [f"{RELEASE}#test"]}},
    }
    add_defaults(config)
    ontology = config["dataset_reader"]["readers"]["frames"].get("ontology")
    assert ontology == (str(RELEASE) if is_framenet else None)


def test_one_document_of_a_release_has_its_ontology():
    first = next(FrameNetReader().read(RELEASE / "fulltext/Sample__Market.xml"))
    assert "Ingestion" in first["sentences"].ontology().roles


def test_the_whole_development_set_is_scored_however_training_is_limited(tmp_path):
    overrides = {
        "train_data_path": {"frames": f"{RELEASE}#train"},
        "dataset_reader.readers.frames.max_instances": 3,
        "data_loader.shares": {"frames": 0.5},
        "validation_data_loader": None,
    }
    assert train(tmp_path, ONLY_FRAMES | overrides)["validation_sentences_scored"] == 6


def test_scored_sentences_are_neither_sampled_nor_cropped():
    def words(reader):
        return [sentence_of(each).words for each in reader.read(f"{RELEASE}#train")]

    limited = FrameNetReader(per_unit=1, margin=1)
    assert words(without_limits(limited)) == words(FrameNetReader()) != words(limited)


def test_a_limited_reader_still_holds_out_a_whole_file(tmp_path):
    first, second, third = read(SAMPLE / "dm/dev.sdp", "sdp")[:3]
    training = save(tmp_path / "train.sdp", written([first, second], "sdp"))
    held_out = save(tmp_path / "dev.sdp", written([third, third, first], "sdp"))
    reader = MultiTaskDatasetReader({"dm": SdpReader(max_instances=2)})
    loader = MixedLoader(reader, {"dm": str(training)}, held_out={"dm": [str(held_out)]})
    assert [sentence_of(each).text for each in loader.iter_instances()] == [second.text]

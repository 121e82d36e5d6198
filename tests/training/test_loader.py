import re
from collections import Counter

import numpy as np
import pytest
from allennlp.common import Params
from allennlp.common.checks import ConfigurationError
from allennlp.data.dataset_readers import DatasetReader, MultiTaskDatasetReader

from dataset_readers.readers import FrameNetReader, SdpReader, TreebankReader
from semparse_models.data.sentence_field import sentence_of
from semparse_models.structures import Document, Sentence
from semparse_models.training.corpus import CorpusSampler
from semparse_models.training.loader import MixedLoader
from tests.support import CONFIGS, SAMPLE, read, save, written

PATHS = {
    "frames": f"{SAMPLE}/framenet#train",
    "dm": f"{SAMPLE}/dm/train.sdp",
    "trees": f"{SAMPLE}/trees/train.mrg",
}


def loader(paths=PATHS, **settings):
    readers = {"frames": FrameNetReader(), "dm": SdpReader(), "trees": TreebankReader()}
    return MixedLoader(MultiTaskDatasetReader(readers), paths, **settings)


def texts(mixed):
    return sorted(sentence_of(instance).text for instance in mixed.iter_instances())


def test_the_sample_corpora_are_disjoint():
    assert len(set(texts(loader()))) == 33 + 30 + 30


def test_an_epoch_mixes_the_corpora_by_their_shares():
    mixed = loader(batch_size=4, shares={"dm": 0.5, "trees": 2})
    batches = [batch["task"] for batch in mixed]
    assert len(batches) == len(mixed)
    assert all(len(set(tasks)) == 1 and len(tasks) <= 4 for tasks in batches)
    assert Counter(t for tasks in batches for t in tasks) == {"frames": 33, "dm": 15, "trees": 60}


def test_a_subset_is_all_that_the_vocabulary_and_every_epoch_see():
    mixed = loader({"dm": PATHS["dm"]}, subsets={"dm": 0.2}, shares={"dm": 2})
    assert len(kept := texts(mixed)) == 6
    for _ in range(2):
        assert sorted(s.text for batch in mixed for s in batch["sentences"]) == sorted(kept * 2)
    assert len(texts(loader(subsets={"dm": 0.2}))) == 33 + 6 + 30


def test_a_subset_depends_only_on_its_seed_and_grows_with_its_share():
    def subset(share, **settings):
        return set(texts(loader({"dm": PATHS["dm"]}, subsets={"dm": share}, **settings)))

    assert subset(0.2) == subset(0.2, num_workers=2) != subset(0.2, subset_seed=1)
    assert set() < subset(1e-9) < subset(0.2) < subset(0.5) < subset(1)
    for share in (0, 10):
        with pytest.raises(ConfigurationError, match="over 0 and at most 1"):
            subset(share)


def test_a_batch_may_count_targets_in_place_of_sentences():
    mixed = loader(batch_size=3, count_targets=True)
    batches = list(mixed)
    targets = [sum(len(s.frames or ()) for s in batch["sentences"]) for batch in batches]
    assert sum(targets) == 36 and max(targets) <= 4
    steps = Counter(batch["task"][0] for batch in batches)
    assert steps == {"frames": 12, "dm": 10, "trees": 10}  # The 33 sentences would fill 11.
    assert sorted(s.text for batch in batches for s in batch["sentences"]) == texts(mixed)


def test_workers_read_each_sentence_once():
    assert texts(loader(num_workers=2)) == texts(loader())


def test_a_negative_number_of_workers_is_refused():
    with pytest.raises(ConfigurationError, match="num_workers cannot be negative"):
        loader(num_workers=-1)


@pytest.mark.parametrize(
    ("task", "partial_task", "is_kept"),
    [
        ("frames", "frames", False),
        ("frames", "propbank", True),
        ("propbank", "propbank", False),
        ("propbank", "frames", True),
    ],
)
def test_an_empty_list_is_an_annotation_unless_it_is_partial(tmp_path, task, partial_task, is_kept):
    empty = Sentence.from_words(["No"]).with_annotation(task, ()).marked_partial(partial_task)
    corpus = [Sentence.from_words(["Yes"], frames=()), empty]
    path = save(tmp_path / "own.jsonl", written(map(Document.of, corpus), "jsonl"))
    reader = MultiTaskDatasetReader({"own": DatasetReader.by_name("jsonl")()})
    assert ("No" in texts(MixedLoader(reader, {"own": str(path)}))) == is_kept


def test_held_out_sentences_leave_the_corpora_of_other_tasks(tmp_path):
    text = texts(loader({"dm": PATHS["dm"]}))[0]
    leaves = " ".join(f"(X {word.upper()})" for word in text.split()[:-1])
    held_out = {"treebank": [str(save(tmp_path / "test.mrg", f"(S {leaves})"))]}
    assert set(texts(loader())) - set(texts(loader(held_out=held_out))) == {text}


@pytest.mark.parametrize("name", ["test.id.sdp", "test/en.ood.dm.sdp"])
def test_the_english_config_holds_out_dms_test_sets(tmp_path, name):
    first, second = read(PATHS["dm"], "sdp")[:2]
    dev = save(tmp_path / "dev.sdp", written([first], "sdp"))
    save(tmp_path / name, written([second], "sdp"))
    config = (CONFIGS / "english.jsonnet").read_text()
    variables = dict.fromkeys(re.findall(r"extVar\('(\w+)'", config), "") | {"SDP_DEV": str(dev)}
    settings = Params.from_file(CONFIGS / "english.jsonnet", ext_vars=variables)
    held_out = {"sdp": settings["data_loader"]["held_out"]["sdp"]}
    assert set(texts(loader())) - set(texts(loader(held_out=held_out))) == {first.text, second.text}


def test_a_sentence_over_the_limit_is_left_out_and_reported(tmp_path, caplog):
    path = save(tmp_path / "a.mrg", f"(S {'(X a)' * 501})\n(S (X b))")
    with caplog.at_level("INFO"):
        assert texts(loader({"trees": str(path)})) == ["b"]
    assert "1 sentences left out, as over 500 tokens" in caplog.text


def test_each_epoch_draws_a_fresh_share():
    sampler = CorpusSampler([5] * 90, 1 / 3, None, 20, np.random.default_rng(0))
    drawn = np.concatenate([batch for _ in range(3) for batch in sampler.epoch()])
    assert sorted(drawn) == list(range(90))


@pytest.mark.parametrize("seed", range(20))
def test_every_epoch_has_the_stated_number_of_batches_and_none_is_empty(seed):
    random = np.random.default_rng(seed)
    lengths = random.choice([1, 5, 30, 400], random.integers(1, 40))
    sampler = CorpusSampler(lengths, random.uniform(0.1, 2), None, random.integers(1, 300), random)
    for _ in range(3):
        sizes = [len(batch) for batch in sampler.epoch()]
        assert (len(sizes), sum(sizes)) == (sampler.batches, sampler.sentences)
        assert min(sizes) > 0


def test_a_corpus_keeps_to_its_period():
    mixed = loader(batch_size=1, periods={"dm": [0, 0.3], "trees": [0.3, 0.6], "frames": [0.6, 1]})
    assert [batch["task"][0] for batch in mixed] == ["dm"] * 30 + ["trees"] * 30 + ["frames"] * 33


def test_a_share_over_one_comes_pass_by_pass():
    sampler = CorpusSampler(range(1, 41), 3, 4, 0, np.random.default_rng(0))
    assert (np.sort(np.concatenate(sampler.epoch()).reshape(3, 40)) == np.arange(40)).all()

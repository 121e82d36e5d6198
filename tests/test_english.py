"""The shipped models. The first use of each downloads its encoder's public weights."""

import re
from dataclasses import replace

import pytest
import torch

import predictors
from benchmarks.senses import shares_right
from semparse_models.archives.names import SHIPPED, SHIPPED_NAMES, find_archive
from semparse_models.modules.int8 import has_int8
from semparse_models.structures.needs import EVERYTHING
from semparse_models.text.segmentation import split_sentences
from tests.command_line import allennlp
from tests.support import CONFIGS, ROOT, SAMPLE, archived, assert_same, json_lines, save


@pytest.fixture(scope="module")
def shipped_models():
    return {name: predictors.load(name) for name in SHIPPED_NAMES}


@pytest.fixture(params=SHIPPED_NAMES)
def shipped_model(request, shipped_models):
    return shipped_models[request.param]


def test_the_archives_are_small():
    sizes = {name: find_archive(name).stat().st_size for name in SHIPPED_NAMES}
    assert sizes[SHIPPED] <= 30e6 and sum(sizes.values()) < 56e6


@pytest.mark.parametrize("name", SHIPPED_NAMES)
@pytest.mark.parametrize("member", ["config.json", "format.json"])
def test_an_archive_names_no_path_of_the_machine_that_made_it(name, member):
    assert not re.search(rb'"[/~]', archived(find_archive(name), member))


def test_it_knows_who_sold_what_to_whom(shipped_model):
    (sentence,) = shipped_model.predict_json({"text": "Kim sold the car to Lee."})["sentences"]
    (sale,) = (own for own in sentence["frames"] if own["frame"] == "Commerce_sell")
    roles = {own["role"]: own["text"] for own in sale["arguments"]}
    assert roles == {"Seller": "Kim", "Goods": "the car", "Buyer": "to Lee"}


def prose():
    """Sentences of many lengths."""
    lines = json_lines((ROOT / "tests/english/senses.dev.jsonl").read_text())
    return [line["text"] for line in lines[::4]]


def test_a_sentence_gets_the_same_vectors_to_the_last_bit_in_any_batch(shipped_model):
    sentences = [sentence for text in prose() for sentence in split_sentences(text)]
    encoder = shipped_model._model.encoder
    with torch.inference_mode():
        alone = torch.cat([encoder([sentence]) for sentence in sentences])
        together = encoder(sentences)
    exactly = {"atol": 0, "rtol": 0} if has_int8(together.device) else {"atol": 1e-4, "rtol": 0}
    torch.testing.assert_close(together, alone, **exactly)


@pytest.mark.parametrize("options", [{}, {"all": True}, {"min_confidence": 0.7}])
def test_events_skip_only_what_their_rows_do_not_use(shipped_models, options):
    predictor = shipped_models[SHIPPED]
    query, inputs = predictor.event_query(**options), [{"text": text} for text in prose()]
    whole = list(predictor.stream(inputs, 256, replace(query.selection, needs=EVERYTHING)))
    needed = list(predictor.stream(inputs, 256, query.selection))
    assert needed != whole
    assert list(map(list, map(query.table.rows, needed))) == [
        list(query.table.rows(document)) for document in whole
    ]


def test_most_senses_that_framenet_lacks_are_doubted_and_most_true_ones_kept(shipped_model):
    examples = json_lines((ROOT / "tests/english/senses.dev.jsonl").read_text())
    left_alone, kept = shares_right(shipped_model, examples)
    assert left_alone >= 0.75 and kept >= 0.8


def test_the_readme_shows_what_it_prints():
    readme = (ROOT / "README.md").read_text()
    shown_runs = re.findall(r'\$ allennlp (\w+) --text "(.*?)"\n(.*?)```', readme, re.DOTALL)
    assert [command for command, *_ in shown_runs] == ["events", "parse"]
    numbers = re.compile(r"\d+%|[+-]\d\.\d")
    for command, text, shown in shown_runs:
        printed = allennlp(command, "--text", text, "--to", "table").out
        assert numbers.sub("", printed).split() == numbers.sub("", shown).split()


def test_nine_in_ten_model_labelled_events_are_right(shipped_model):
    expected = json_lines((ROOT / "tests/english/events.jsonl").read_text())
    rows = list(shipped_model.events(event.pop("text") for event in expected))
    right = [
        any(row["id"] == place and event.items() <= row.items() for row in rows)
        for place, event in enumerate(expected)
    ]
    assert sum(right) >= 0.9 * len(expected)


def test_a_frame_is_shown_with_its_roles_and_its_family():
    shown = " ".join(allennlp("frames", "Attack").out.split())
    assert re.search(r"Assailant The person .* With --family .*Invading", shown)


def test_an_added_frame_learns_from_negative_examples(shipped_models, tmp_path):
    library, annotations = CONFIGS / "lib/custom.libsonnet", SAMPLE / "custom/recalls.marked"
    config = f"(import '{library}')('{annotations}', base='english', epochs=2)"
    result = allennlp("train", save(tmp_path / "a.jsonnet", config), "-s", tmp_path / "added")
    assert result.status == 0, result.err
    added = predictors.load(tmp_path / "added/model.tar.gz")

    positives, negatives = (
        (ROOT / f"tests/english/{name}.txt").read_text().splitlines()
        for name in ("product_recalls", "other_recalls")
    )
    found, false_alarms = (
        {row["id"] for row in added.rows(texts, frames=["Product_recall"])}
        for texts in (positives, negatives)
    )
    assert len(found) >= 0.9 * len(positives) and len(false_alarms) <= 0.1 * len(negatives)
    others = [text for place, text in enumerate(negatives) if place not in false_alarms]
    assert_same(list(added.pipe(others)), list(shipped_models["english"].pipe(others)))

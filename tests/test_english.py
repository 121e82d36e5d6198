"""The shipped model. Its first use downloads the encoder's public weights."""

import re

import predictors
from semparse_models.archives.names import SHIPPED, find_archive
from tests.command_line import allennlp
from tests.support import ROOT, SAMPLE, archived, save


def test_it_is_small_and_names_no_machine():
    assert find_archive(SHIPPED).stat().st_size <= 30e6
    assert not re.search(rb'"[/~]', archived(find_archive(SHIPPED), "config.json"))


def test_it_knows_who_sold_what_to_whom():
    (sentence,) = predictors.load().predict_json({"text": "Kim sold the car to Lee."})["sentences"]
    (sale,) = (own for own in sentence["frames"] if own["frame"] == "Commerce_sell")
    roles = {own["role"]: own["text"] for own in sale["arguments"]}
    assert roles == {"Seller": "Kim", "Goods": "the car", "Buyer": "to Lee"}


def test_the_readme_shows_what_it_prints():
    text, shown = re.search(
        r'\$ allennlp parse --text "(.*?)"\n(.*?)```', (ROOT / "README.md").read_text(), re.DOTALL
    ).groups()
    printed = allennlp("parse", "--text", text, "--to", "table").out
    assert re.sub(r"\d+%", "", printed).split() == re.sub(r"\d+%", "", shown).split()


def test_it_takes_frames_of_ones_own(checkout):
    annotations = SAMPLE / "custom/repairs.jsonl"
    library = "(import 'training_configs/lib/custom.libsonnet')"
    save(checkout / "a.jsonnet", f"{library}('{annotations}', base='english', epochs=2)")
    result = allennlp("train", "a.jsonnet", "-s", "added", cwd=checkout)
    assert result.status == 0, result.err
    out = allennlp("parse", "--model", checkout / "added", "--text", "Kim sold the car.").out
    assert "Commerce_sell" in out

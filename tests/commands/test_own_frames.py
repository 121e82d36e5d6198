"""docs/own-frames.md as it is written, but with the encoder that needs no download."""

import json
import shutil

import pytest
from allennlp.predictors import Predictor

from semparse_models.formats import jsonl
from semparse_models.structures import Sentence
from tests.command_line import allennlp, shell
from tests.support import CONFIGS, SAMPLE, assert_same, examples, read, save

PAGE = "own-frames.md"
TRAIN, ADD, GERMAN = examples(PAGE, "sh")


@pytest.fixture
def folder(checkout):
    library = checkout / "training_configs/lib/custom.libsonnet"
    library.write_text(
        library.read_text().replace("encoder=if", "encoder=if true then 'lstm' else if")
    )
    for name, config in zip(("added", "german"), examples(PAGE, "jsonnet"), strict=True):
        save(checkout / f"{name}.jsonnet", config)
    return checkout


def analysis(table):
    """Each row's name and words."""
    rows = [line.strip(" -").split(None, 2) for line in table.splitlines() if "%" in line]
    return [(name, words) for name, _, words in rows]


def test_the_annotations_are_lines_of_the_sample(tmp_path):
    shown = read(save(tmp_path / "a.jsonl", *examples(PAGE, "json")), "jsonl")
    marked = read(save(tmp_path / "a.marked", *examples(PAGE, "text")), "marked")
    assert marked == shown
    assert len(shown) == 2 and set(shown) < set(read(SAMPLE / "custom/repairs.jsonl", "jsonl"))


def test_training_from_offsets_alone(folder):
    assert analysis(shell(TRAIN, folder)) == [
        *(
            ("Repair", "mended"),
            ("Mechanic", "Sam"),
            ("Device", "the heater"),
            ("Time", "on Friday"),
        )
    ]
    predictor = Predictor.from_path(folder / "runs/repairs/model.tar.gz")
    rows = predictor.rows(["Kim failed the test.", "The pump failed.", "Ana patched the net up."])
    assert {(row["id"], row["target"]) for row in rows} == {
        (1, "failed"),
        (2, "patched the net up"),
    }


def test_german(folder):
    assert analysis(shell(GERMAN, folder)) == [
        *(("Ankunft", "kommt … an"), ("Reisende", "Lena"), ("Ziel", "in Kiel"))
    ]
    predictor = Predictor.from_path(folder / "runs/german/model.tar.gz")
    (sentence,) = predictor.predict_json({"text": "Wir verkauften z.B. Käse."})["sentences"]
    assert [token["lemma"] for token in sentence["tokens"]][1:3] == ["verkaufen", "z.B."]


def test_added_frames_leave_the_old_analyses_as_they_were(folder, predictor):
    found = analysis(shell(ADD, folder))
    assert found[0] == ("Commerce_sell", "sold")
    repair = found[found.index(("Repair", "fixed")) :]
    assert repair[1:3] == [("Mechanic", "Lee"), ("Device", "the pump")]
    shutil.rmtree(folder / "runs/demo")
    shutil.rmtree(folder / "training_configs")
    added = Predictor.from_path(folder / "runs/added/model.tar.gz")
    texts = [document.text for document in read(f"{SAMPLE}/framenet", "framenet")]
    assert_same(list(added.pipe(texts)), list(predictor.pipe(texts)))
    shown = allennlp("frames", "overhauled", "--model", folder / "runs/added/model.tar.gz").out
    assert shown.startswith("Repair\n  A Mechanic makes a Device work again.")


def test_unmarked_words_of_old_frames_stay_targets_when_everything_is_trained(tmp_path, archive):
    unmarked = [{"text": own.text, "frames": []} for own in read(f"{SAMPLE}/framenet", "framenet")]
    lines = (SAMPLE / "custom/repairs.jsonl").read_text() + "".join(map(jsonl.dumps, unmarked))
    paths = CONFIGS / "lib/custom.libsonnet", save(tmp_path / "a.jsonl", lines), archive
    config = "(import {})({}, base={}, keep_old=false, epochs=1)".format(
        *(json.dumps(str(p)) for p in paths)
    )
    result = allennlp("train", save(tmp_path / "a.jsonnet", config), "-s", tmp_path / "run")
    assert result.status == 0, result.err

    def loss_of_unmarked(path):
        model = Predictor.from_path(path)._model
        batch = model.encode(
            [Sentence.from_words(own["text"].split(), frames=()) for own in unmarked]
        )
        return sum(term.value.item() for term in model.tasks["frames"].losses(batch))

    # With no loss, nothing teaches the model that these words are not targets.
    assert loss_of_unmarked(tmp_path / "run/model.tar.gz") == pytest.approx(0, abs=1e-3)
    assert loss_of_unmarked(archive) > 1

import io
import json
import tarfile

import pytest

from tests.command_line import allennlp
from tests.support import SAMPLE, json_lines, save


def test_bad_lines_get_errors_in_place(archive, tmp_path):
    lines = [
        b'\xef\xbb\xbf{"id": "a", "text": "Kim sold the boat."}',
        b"not json",
        b"",
        b'{"id": "b", "txt": "Kim"}',
        b'{"text": "caf\xe9"}',
        b'{"id": "c", "tokens": ["None"]}',
    ]
    (tmp_path / "in.jsonl").write_bytes(b"\r\n".join(lines))
    result = allennlp("predict", archive, tmp_path / "in.jsonl", "--batch-size", 2)
    assert result.status == 3
    assert [(o.get("id"), o.get("line"), "sentences" in o) for o in json_lines(result.out)] == [
        ("a", None, True),
        (None, 2, False),
        ("b", 4, False),
        (None, 5, False),
        ("c", None, True),
    ]


@pytest.mark.parametrize(
    ("task", "path", "format_name", "scorer"),
    [
        ("frames", "framenet#test", "framenet", ["frames"]),
        ("dm", "dm/dev.sdp", "sdp", ["sdp"]),
        ("trees", "trees/dev.mrg", "brackets", ["brackets", "--gold-tags"]),
    ],
)
def test_score_on_predictions_agrees_with_evaluate(
    archive, tmp_path, task, path, format_name, scorer
):
    gold, system = tmp_path / "gold.jsonl", tmp_path / "system.jsonl"
    text = allennlp("convert", SAMPLE / path, "--from", format_name, "--to", "jsonl").out
    # With labels changed, the figures are neither 0 nor 1, and precision differs from recall.
    for old, new in [('"Goods"', '"Time"'), ('"ARG2"', '"ARG3"'), ("(VP", "(ADJP")]:
        text = text.replace(old, new)
    save(gold, text)
    assert allennlp("predict", archive, gold, "--output-file", system, "--silent").status == 0
    ontology = ["--ontology", SAMPLE / "framenet"] if task == "frames" else []
    scored = allennlp("score", *scorer, gold, system, *ontology, "--json").json()
    evaluated = allennlp("evaluate", archive, {task: gold}).json()
    assert 0.3 < scored["f1"] < 1
    for figure in ("precision", "recall", "f1"):
        assert evaluated[f"{task}_{figure}"] == pytest.approx(scored[figure])


def test_a_corpus_is_read_by_its_own_reader(archive):
    flags = ["--use-dataset-reader", "--multitask-head", "dm"]
    outputs = json_lines(allennlp("predict", archive, SAMPLE / "dm/dev.sdp", *flags).out)
    assert len(outputs) == 6
    assert outputs[0]["text"] == "Kim sold the books to the teacher ."


def test_the_input_is_never_overwritten(archive, tmp_path):
    path = save(tmp_path / "in.jsonl", '{"text": "Kim"}\n')
    assert "is an input too" in allennlp("predict", archive, path, "--output-file", path).refusal()
    assert path.read_text() == '{"text": "Kim"}\n'


def test_an_archive_has_a_version_and_no_pickle(archive):
    with tarfile.open(archive) as tar:
        assert json.load(tar.extractfile("format.json")) == {"version": 4}
        kinds = {member.name.rpartition(".")[2] for member in tar if member.isfile()}
    assert kinds == {"json", "safetensors"}


def test_an_archive_that_cannot_be_read_gets_one_message(archive, tmp_path):
    (tmp_path / "cut.tar.gz").write_bytes(archive.read_bytes()[:5000])
    with tarfile.open(tmp_path / "newer.tar.gz", "w:gz") as tar:
        for name, content in [("format.json", b'{"version": 99}'), ("config.json", b"{}")]:
            member = tarfile.TarInfo(name)
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    for name, message in [
        ("cut.tar.gz", "not a whole model archive"),
        ("newer.tar.gz", "format version 99"),
        ("missing.tar.gz", "missing.tar.gz"),
    ]:
        assert message in allennlp("predict", tmp_path / name, "-").refusal()


def test_evaluate_says_how_to_give_its_data(archive):
    assert '{"READER": ' in allennlp("evaluate", archive, SAMPLE / "README.md").refusal()
    assert "'sdp'" in allennlp("evaluate", archive, {"sdp": SAMPLE / "dm/dev.sdp"}).refusal()


@pytest.mark.parametrize("reader", [[], ["--use-dataset-reader", "--multitask-head", "trees"]])
def test_the_threshold_is_that_of_parse(tmp_path, reader):
    text = "The battery of the phone lasts a long time , and the case is light ."
    words = text.split()
    path = save(tmp_path / "a.mrg", f"(S {' '.join(f'(X {word})' for word in words)})")
    if not reader:
        path = save(tmp_path / "a.jsonl", json.dumps({"tokens": words}))

    def confidences(*flags):
        (sentence,) = allennlp("predict", "english", path, *reader, *flags).json()["sentences"]
        return [frame["confidence"] for frame in sentence["frames"]]

    everything = confidences("--min-confidence", 0)
    assert min(everything) < 0.2
    assert confidences() == [confidence for confidence in everything if confidence >= 0.2]


def test_a_threshold_that_the_predictor_cannot_apply_is_refused(archive):
    flags = "--predictor", "semantic_role_labeling", "--min-confidence", 0.5
    assert "needs the predictor" in allennlp("predict", archive, "-", *flags).refusal()


def test_an_output_named_json_has_lines_as_in_allennlp_and_says_so(archive, tmp_path):
    lines, output = '{"text": "Kim left."}\n{"text": "Lee came."}', tmp_path / "a.json"
    result = allennlp("predict", archive, "-", "--output-file", output, "--silent", stdin=lines)
    assert len(json_lines(output.read_text())) == 2 and "a.json gets JSON Lines" in result.err

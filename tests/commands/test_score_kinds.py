"""Scoring dependencies and spans, and tasks of any name."""

import json

import pytest

from semparse_experiments.official_scores import score_files
from semparse_experiments.pairing import tasks_in
from semparse_experiments.report.writing import write_report
from semparse_models.errors import InputError
from semparse_models.formats.source import Source
from tests.command_line import allennlp
from tests.support import SAMPLE, read, save, written


def treebank(path, *sentences):
    """Each line is `ID FORM UPOS HEAD DEPREL`, or a multiword token's `ID FORM`."""

    def line(text):
        number, form, upos, head, relation = [*text.split(), *"___"][:5]
        return "\t".join([number, form, "_", upos, "_", "_", head, relation, "_", "_"]) + "\n"

    blocks = ("".join(map(line, sentence.split(", "))) + "\n" for sentence in sentences)
    return Source(save(path, "".join(blocks)))


GOLD = [
    "1 Kim PROPN 4 nsubj, 2-3 can't, 2 ca AUX 4 aux, 3 n't PART 4 advmod, 4 go VERB 0 root",
    "1 My PRON 2 nmod:poss, 2 e-mail NOUN 3 nsubj, 3 broke VERB 0 root, 4 . PUNCT 3 punct",
]
SAME_WORDS = [
    "1 Kim NOUN 4 obj, 2-3 can't, 2 ca AUX 4 aux, 3 n't PART 2 advmod, 4 go VERB 0 root",
    "1 My PRON 2 nmod, 2 e-mail NOUN 3 nsubj, 3 broke VERB 0 root, 4 . PUNCT 2 punct",
]
OTHER_WORDS = [
    "1 Kim PROPN 4 nsubj, 2 ca AUX 4 aux, 3 n't PART 4 advmod, 4 go VERB 0 root, 5 My PRON 7 nmod, "
    "6 e- X 7 dep, 7 mail NOUN 8 nsubj, 8 broke VERB 4 parataxis, 9 . PUNCT 8 punct"
]


@pytest.mark.parametrize(
    ("system", "printed_by_eval_py"),
    [(SAME_WORDS, [62.50, 75.00, 87.50]), (OTHER_WORDS, [58.82, 58.82, 82.35])],
)
def test_dependencies_are_scored_as_by_eval_py(tmp_path, system, printed_by_eval_py):
    files = treebank(tmp_path / "gold", *GOLD), treebank(tmp_path / "system", *system)
    scores = score_files("dependencies", *files)
    found = [100 * scores[name] for name in ("las", "uas", "upos_accuracy")]
    assert found == pytest.approx(printed_by_eval_py, abs=0.005)


def test_a_parse_of_another_text_is_refused(tmp_path):
    files = treebank(tmp_path / "gold", *GOLD), treebank(tmp_path / "system", GOLD[0])
    with pytest.raises(InputError, match=r"system: .* where the gold has .*Mye-mail"):
        score_files("dependencies", *files)


def tagged(path, tags):
    return save(path, "".join(f"word {tag}\n" for tag in tags.split()))


def test_spans_are_scored_as_by_seqeval(tmp_path):
    gold = tagged(tmp_path / "gold", "B-PER I-PER O B-LOC B-LOC O B-ORG I-ORG")
    system = tagged(tmp_path / "system", "I-PER E-PER O B-LOC I-LOC O B-ORG I-LOC")
    scores = score_files("spans", Source(gold), Source(system))
    assert [scores[name] for name in ("precision", "recall", "f1")] == [0.25] * 3
    assert [scores[f"{label}_f1"] for label in ("PER", "LOC", "ORG")] == [1, 0, 0]


def test_labels_can_be_renamed_and_dropped_for_scoring(tmp_path):
    files = tagged(tmp_path / "a", "B-PER B-MISC"), tagged(tmp_path / "b", "B-person O")
    assert "--labels can rename" in allennlp("score", "spans", *files).err
    flags = "--labels", "PER=person,MISC=", "--json"
    assert allennlp("score", "spans", *files, *flags).json()["f1"] == 1


CORPORA = {
    "sdp": ("dm/dev.sdp", "sdp", "dm", "f1"),
    "brackets": ("trees/dev.mrg", "brackets", "trees", "f1"),
    "dependencies": ("syntax/dev.conllu", "conllu", "syntax", "las"),
    "spans": ("entities/dev.iob2", "columns", "entities", "f1"),
}


def as_tasks(path, usual_task, **corpora):
    """JSON Lines with each corpus's annotation under the name that it is given here."""
    documents = []
    for versions in zip(*corpora.values(), strict=True):
        annotations = (version.sentences[0].annotation(usual_task) for version in versions)
        sentence = versions[0].sentences[0].with_only()
        named = sentence.with_annotations(dict(zip(corpora, annotations, strict=True)))
        documents.append(versions[0].of(named))
    return Source(save(path, written(documents, "jsonl")))


@pytest.mark.parametrize("kind", CORPORA)
def test_a_task_with_another_name_is_scored_and_analysed(tmp_path, kind):
    name, format_name, usual_task, figure = CORPORA[kind]
    gold = Source(SAMPLE / name)
    renamed = as_tasks(tmp_path / "a.jsonl", usual_task, ours=read(gold.path, format_name))
    assert list(tasks_in(gold).values()) == list(tasks_in(renamed).values()) == [kind]
    for files in ((gold, renamed), (renamed, gold), (renamed, renamed)):
        assert score_files(kind, *files)[figure] == 1
    write_report(gold, {"first": renamed, "second": gold}, tmp_path, samples=10)
    report = json.loads((tmp_path / "report.json").read_text())["tasks"]
    assert report["ours"]["systems"]["first"]["scores"][figure] == 1
    assert ": ours</h2>" in (tmp_path / "report.html").read_text()


def test_of_two_graph_tasks_the_one_with_the_gold_labels_is_scored(tmp_path):
    dm = Source(SAMPLE / "dm/dev.sdp")
    psd = Source(save(tmp_path / "psd.sdp", dm.path.read_text().replace("ARG1", "ACT")))
    both = as_tasks(tmp_path / "a.jsonl", "dm", dm=read(dm.path, "sdp"), psd=read(psd.path, "sdp"))
    assert score_files("sdp", dm, both)["f1"] == score_files("sdp", psd, both)["f1"] == 1
    assert allennlp("score", "sdp", psd, both, "--task", "dm", "--json").json()["f1"] < 1
    with pytest.raises(InputError, match="has a graph under the name pas"):
        score_files("sdp", dm, both, "pas")
    write_report(both, {"same": both}, tmp_path)
    assert list(json.loads((tmp_path / "report.json").read_text())["tasks"]) == ["dm", "psd"]


def test_a_malformed_annotation_is_named_and_not_skipped(tmp_path):
    gold = Source(SAMPLE / "entities/dev.iob2")
    text = written(read(gold.path, "columns"), "jsonl").replace('"tokens": [0]', '"tokens": [99]')
    with pytest.raises(InputError, match=r"entities of sentence 1: .* has token 99"):
        score_files("spans", gold, Source(save(tmp_path / "a.jsonl", text)))

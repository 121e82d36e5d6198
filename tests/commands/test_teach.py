import json
from types import SimpleNamespace

import pytest

from predictors.selection import Selection
from semparse_experiments.teaching import Teacher
from semparse_models.structures import Argument, Document, Frame, Graph, Sentence
from semparse_models.tasks import Task
from semparse_models.tasks.frames.task import FrameTask
from semparse_models.tasks.propbank.task import PropBankTask
from tests.command_line import allennlp, shell
from tests.support import SAMPLE, examples, read, save, sentences, written

WORDS = Sentence.from_words(["Kim", "sold", "and", "Lee", "ate"])


def rated(token, name, confidence, of_argument):
    arguments = (Argument("Agent", token - 1, token),)
    return Frame((token,), name, None, arguments, None, confidence, (of_argument,))


SURE, ALSO_SURE = rated(1, "sell", 0.9, 0.8), rated(4, "eat", 1.0, 1.0)


def taught(given, task, answer):
    """By a teacher that gives this answer, and that must be shown nothing but the words."""

    def stream(questions, batch_size, wanted):
        assert list(questions) == [Document.of(WORDS)] and wanted.min_confidence == 0
        yield Document.of(WORDS.with_annotation(task, answer))

    kind = {"frames": FrameTask, "propbank": PropBankTask}.get(task, Task)
    tasks = {task: kind.__new__(kind)}  # It needs no weights, since `stream` answers for it.
    tasks[task].__dict__["name"] = task
    model = SimpleNamespace(tasks=tasks)
    teacher = Teacher(SimpleNamespace(select=Selection, stream=stream, _model=model), [task], 0.8)
    (document,) = teacher([Document.of(given)])
    assert teacher.taught[task] == (document.sentences[0] != given)
    return document.sentences[0]


@pytest.mark.parametrize("doubtful", [rated(4, "eat", 0.7, 1.0), rated(4, "eat", 1.0, 0.7)])
def test_a_doubt_costs_an_analysis_only_itself(doubtful):
    assert taught(WORDS, "frames", (SURE, doubtful)) == WORDS.with_annotation(
        "frames", (SURE,)
    ).marked_partial("frames")
    partial = WORDS.with_annotation("propbank", (SURE,)).marked_partial("propbank")
    assert taught(WORDS, "propbank", (SURE, doubtful)) == partial
    assert taught(WORDS, "propbank", (doubtful,)) == WORDS


def test_propositions_are_whole_once_no_predicate_is_left_out():
    whole = WORDS.with_annotation("propbank", (SURE, ALSO_SURE))
    assert taught(WORDS, "propbank", (SURE, ALSO_SURE)) == whole
    partial = WORDS.with_annotation("propbank", (ALSO_SURE,)).marked_partial("propbank")
    assert taught(partial, "propbank", (SURE, rated(4, "dine", 0.5, 0.5))) == whole


def test_a_student_is_told_which_sentences_lack_predicates(tmp_path):
    doubtful = rated(4, "eat", 0.7, 1.0)
    lessons = [taught(WORDS, "propbank", (SURE, other)) for other in (doubtful, ALSO_SURE)]
    path = save(tmp_path / "taught.jsonl", written(map(Document.of, lessons), "jsonl"))
    assert [lesson.partial_propositions for lesson in sentences(path, "jsonl")] == [True, False]


def test_what_a_corpus_has_is_kept():
    gold, graph = Frame((4,), "Ingestion"), Graph((), (1,))
    exemplar = WORDS.with_annotations(
        {"frames": (gold,), "propbank": (gold,), "dm": graph}
    ).marked_partial("frames")
    assert taught(exemplar, "frames", (SURE, ALSO_SURE)) == exemplar.with_annotation(
        "frames", (SURE, gold)
    )
    assert taught(exemplar, "propbank", (SURE,)) == exemplar
    assert taught(exemplar, "dm", Graph((), (4,))) == exemplar
    whole = exemplar.marked_partial("frames", False)
    assert taught(whole, "frames", (SURE,)) == whole


def test_a_treebank_gains_graphs_and_frames(archive, tmp_path):
    trees, output = SAMPLE / "trees/dev.mrg", tmp_path / "taught.jsonl"
    options = "--model", archive, "--tasks", "dm,frames,trees", "--min-confidence", 0
    result = allennlp("teach", trees, "--from", "brackets", *options, "--output", output)
    assert "dm: taught 6 of 6" in result.err and "trees: taught 0 of 6" in result.err
    before, after = sentences(trees, "brackets"), sentences(output, "jsonl")
    assert [sentence.tree for sentence in after] == [sentence.tree for sentence in before]
    assert all(sentence.graph.arcs for sentence in after) and any(s.frames for s in after)
    assert "no task" in allennlp("teach", trees, "--from", "brackets", "--tasks", "x").refusal()


def test_the_guide(checkout):
    shell(*examples("teaching.md", "sh"), checkout)
    sale, _ = (document.sentences[0] for document in read(checkout / "taught.jsonl", "jsonl"))
    assert [proposition.name for proposition in sale.propositions] == ["sell.01"]
    config = json.loads((checkout / "runs/student/config.json").read_text())
    assert config["train_data_path"]["taught"] == "taught.jsonl"

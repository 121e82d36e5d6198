"""Tasks that see whole documents, through each interface."""

import json
import pickle
import shutil
from copy import deepcopy
from dataclasses import replace

import httpx
import numpy as np
import pytest
import torch
from distributed import LocalCluster

import predictors
from predictors.files import feeds
from predictors.selection import Selection
from predictors.server.batching import Batcher
from predictors.supplement import Supplemented
from semparse_experiments.teaching import Teacher
from semparse_models.formats import jsonl
from semparse_models.formats.source import Source
from semparse_models.structures import documents
from semparse_models.structures.mentions import mentions_of
from semparse_models.training.passages import PassageSampler
from tests.command_line import allennlp, shell
from tests.serving import serving
from tests.support import CONFIGS, SAMPLE, assert_same, examples, json_lines, read, save, written

CONFIG = CONFIGS / "sample_coreference.jsonnet"
TRAIN, DEV = SAMPLE / "coreference/train.txt", SAMPLE / "coreference/dev.txt"
STORY = ["Kim bought a boat from Acme Corp.", "She sold it to Lee.", "He thanked her."]
NAMES = {"She": "Kim", "it": "boat", "He": "Lee", "her": "Kim"}
GAP = """\
Text\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref
Kim met Ana, her aunt.\ther\t13\tKim\t0\tTRUE\tAna\t8\tFALSE
"""
PROSE = "\n\n".join(STORY)


@pytest.fixture(scope="module")
def resolver(coreference_archive):
    return predictors.load(coreference_archive)


def pronouns(*analyses):
    """Each pronoun with its entity's name."""
    found = {}
    for analysis in analyses:
        names = {entity["entity"]: entity["name"] for entity in analysis["coreference"]}
        for sentence in analysis["sentences"]:
            own = (mention for mention in sentence["mentions"] if mention["text"] in NAMES)
            found |= {mention["text"]: names[mention["entity"]] for mention in own}
    return found


def answers(resolver, path, format_name, *options, **named_options):
    values = (value for _, value in feeds.of_file(Source(path), format_name))
    return list(map(resolver.to_json, resolver.stream(values, *options, **named_options)))


def conllu(*sentences):
    rows = (enumerate(each.replace(".", " .").split(), start=1) for each in sentences)
    return "".join("".join(f"{n}\t{word}" + "\t_" * 8 + "\n" for n, word in r) + "\n" for r in rows)


def test_the_model_learns_the_sample(coreference_archive, resolver):
    metrics = allennlp("evaluate", coreference_archive, {"stories": TRAIN}).json()
    assert metrics["coreference_f1"] > 0.9 and metrics["coreference_speaker_accuracy"] == 1
    assert metrics["coreference_documents"] == 8
    assert pronouns(resolver.predict_json({"text": " ".join(STORY)})) == NAMES


def test_paragraphs_share_entities_and_files_do_not(coreference_archive, tmp_path):
    for name, text in {"a": PROSE, "b": STORY[0], "c": "\n\n".join(STORY[1:])}.items():
        save(tmp_path / f"{name}.txt", text)
    found = json_lines(allennlp("parse", tmp_path, "--model", coreference_archive).out)
    assert [analysis["document_part"] for analysis in found] == [0, 1, 2, 0, 0, 1]
    assert pronouns(*found[:3]) == NAMES
    assert "Kim" not in pronouns(*found[4:]).values()


def test_cells_and_lines_stand_alone(coreference_archive, resolver, tmp_path):
    table = save(tmp_path / "a.csv", "\n".join(["text", *STORY]))
    cells = json_lines(allennlp("parse", table, "--model", coreference_archive).out)
    lines = answers(resolver, save(tmp_path / "a.txt", "\n".join(STORY)), "lines", 256)
    for found in (cells, lines):
        assert not any("document_part" in analysis for analysis in found)
        assert pronouns(*found).keys() == NAMES.keys() and "Kim" not in pronouns(*found).values()


def test_a_model_with_no_such_task_numbers_no_parts(predictor, tmp_path):
    found = answers(predictor, save(tmp_path / "a.txt", PROSE), "text", 256)
    found += answers(predictor, save(tmp_path / "a.conllu", conllu(*STORY)), "conllu", 256)
    assert [list(analysis) for analysis in found] == [["text", "sentences"]] * 6


def test_batches_and_processes_change_nothing(resolver, tmp_path, monkeypatch):
    texts = [PROSE, *(story.text.replace("\n", "\n\n") for story in read(DEV, "stories"))]
    paths = [save(tmp_path / f"{number}.txt", text) for number, text in enumerate(texts)]
    expected = [analysis for path in paths for analysis in answers(resolver, path, "text", 256)]
    values = [value for path in paths for _, value in feeds.of_file(Source(path), "text")]
    monkeypatch.setattr(resolver._model, "useful_processes", lambda: 2)
    for size, may_fork in [(1, False), (2, False), (4, False), (256, False), (2, True)]:
        found = resolver.stream(values, size, may_fork=may_fork)
        assert_same(list(map(resolver.to_json, found)), expected)


def test_an_analysis_can_be_parsed_again(resolver, tmp_path):
    first = answers(resolver, save(tmp_path / "a.txt", PROSE), "text", 256)
    assert_same(resolver.predict_batch_json(json.loads(json.dumps(first))), first)


@pytest.mark.parametrize("size", [1, 256])
@pytest.mark.parametrize("bad", ["not CoNLL-U\n\n", conllu("a " * 501)], ids=["malformed", "long"])
def test_a_bad_sentence_neither_ends_a_document_nor_hides_its_start(resolver, tmp_path, bad, size):
    text = conllu(STORY[0]) + bad + conllu(*STORY[1:]) + "# newdoc\n" + bad + conllu(STORY[2])
    found = answers(resolver, save(tmp_path / "a.conllu", text), "conllu", size)
    assert [each.get("document_part") for each in found] == [0, None, 1, 2, None, 0]
    assert "error" in found[1] and "error" in found[4]
    assert pronouns(found[0], *found[2:4]) == NAMES
    assert "Kim" not in pronouns(found[5]).values()


@pytest.mark.parametrize(("format_name", "text"), [("text", PROSE), ("conllu", conllu(*STORY))])
def test_an_endless_text_is_not_held_for_ever(resolver, tmp_path, monkeypatch, format_name, text):
    monkeypatch.setattr(documents, "MAX_TEXT_LENGTH", 60)
    found = answers(resolver, save(tmp_path / "a", text), format_name, 256)
    assert [analysis["document_part"] for analysis in found] == [0, 1, 0]


def test_empty_inputs_keep_their_places(resolver):
    found = resolver.predict_batch_json(
        [{"text": ""}, {"text": " ".join(STORY)}, {}, {"text": "."}]
    )
    assert found[0]["sentences"] == [] and pronouns(found[1]) == NAMES and "error" in found[2]


def test_a_search_that_skips_sentences_still_shows_them_to_the_task(resolver, predictor):
    model = Supplemented(resolver._model, predictor._model, ["frames"])
    wanted = replace(Selection.checked(model, "coreference", "Commerce_sell"), model=model)
    document = resolver.read({"text": " ".join(STORY)})
    assert list(map(wanted.skips, document.sentences)) == [True, False, True]
    (answer,) = resolver.analyse([document], wanted)
    assert pronouns(jsonl.to_json(answer)) == NAMES
    assert answer.sentences[0].frames == answer.sentences[2].frames == ()


@pytest.mark.parametrize("own_is_last", [False, True])
def test_a_supplements_task_of_the_same_name_is_not_used(resolver, own_is_last):
    own, other = deepcopy(resolver._model), deepcopy(resolver._model)
    own.tasks["coreference"].parses_last = own_is_last
    for parameter in other.parameters():
        torch.nn.init.zeros_(parameter)
    wanted = Selection(model=Supplemented(own, other, []))
    (answer,) = resolver.analyse([resolver.read({"text": " ".join(STORY)})], wanted)
    assert pronouns(jsonl.to_json(answer)) == NAMES


def test_the_server_answers_as_the_predictor_does_over_many_rounds(coreference_archive, resolver):
    inputs = [{"text": " ".join(STORY * 120)}, {"text": STORY[1]}, {}]
    expected = resolver.predict_batch_json(inputs)
    assert sum(len(sentence["tokens"]) for sentence in expected[0]["sentences"]) > 2000
    with serving(coreference_archive) as (_, address):
        assert_same(
            httpx.post(f"{address}/predict_batch", json=inputs, timeout=60).json(), expected
        )
        assert httpx.get(f"{address}/openapi.json").status_code == 200


def test_requests_that_share_a_round_get_only_their_own_tasks(resolver, predictor):
    model = Supplemented(resolver._model, predictor._model, ["frames"])
    batcher, values = Batcher(resolver), [{"text": " ".join(STORY)}]
    futures = [
        batcher.submit(values, lambda found: jsonl.to_json(*found), wanted=wanted)
        for wanted in (Selection({"frames"}, model=model), Selection(model=model))
    ]
    frames, everything = (future.result(60) for future in futures)
    assert frames["sentences"][0].keys() == {"start", "end", "tokens", "frames"}
    assert pronouns(everything) == NAMES


def test_shards_keep_a_text_whole_only_if_a_task_needs_it(
    coreference_archive, archive, tmp_path, monkeypatch
):
    for name in ("OMP_NUM_THREADS", "MKL_NUM_THREADS"):  # The worker in this process sets them.
        monkeypatch.setenv(name, "1")
    text = conllu(*STORY[:2]) + "bad\n\n" + conllu(STORY[2]) + "# newdoc\n" + conllu(STORY[0])
    files = save(tmp_path / "a.conllu", text), save(tmp_path / "b.txt", PROSE)

    def parse(model, folder):
        flags = "--model", model, "--output", folder, "--shard-size", 2
        result = allennlp("parse", *files, *flags, "--cluster", cluster.scheduler_address)
        assert result.status == 3, result.err
        return [json_lines(path.read_text()) for path in sorted(folder.glob("*.jsonl"))]

    places = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp"}
    with LocalCluster(n_workers=1, threads_per_worker=1, processes=False, **places) as cluster:
        shards = parse(coreference_archive, out := tmp_path / "out")
        assert list(map(len, shards)) == [4, 1, 3] and pronouns(*shards[2]) == NAMES
        (out / "00000-000001.jsonl").unlink()
        assert parse(coreference_archive, out) == shards

        # A folder whose manifest does not say so was cut by size alone, and must go on that way.
        manifest = json.loads((out / "manifest.json").read_text())
        assert manifest.pop("whole_texts") is True
        save(tmp_path / "old/manifest.json", json.dumps(manifest))
        save(tmp_path / "old/00000-000000.jsonl", "{}\n{}\n")
        assert list(map(len, parse(coreference_archive, tmp_path / "old"))) == [2, 2, 1, 2, 1]
        assert list(map(len, parse(archive, tmp_path / "other"))) == [2, 2, 1, 2, 1]


def test_a_paragraph_keeps_its_number_on_the_way_to_a_worker(tmp_path):
    *_, (_, last) = feeds.of_file(Source(save(tmp_path / "a.txt", PROSE)), "text")
    copy = pickle.loads(pickle.dumps(last))
    assert (copy, copy.part) == ({"text": STORY[2]}, 2)


def test_an_ensemble_of_a_model_with_itself_is_that_model(coreference_archive, resolver, tmp_path):
    both, data = tmp_path / "both.tar.gz", {"stories": DEV}
    flags = "--output", both, "--calibrate-on", {"stories": TRAIN}
    result = allennlp("ensemble", coreference_archive, coreference_archive, *flags)
    assert result.status == 0, result.err
    inputs = [{"text": story.text} for story in read(TRAIN, "stories")]
    assert_same(
        predictors.load(both).predict_batch_json(inputs), resolver.predict_batch_json(inputs)
    )
    found, expected = (allennlp("evaluate", m, data).json() for m in (both, coreference_archive))
    assert found["coreference_f1"] == pytest.approx(expected["coreference_f1"])


def test_evaluate_and_score_agree(coreference_archive, tmp_path):
    gold = save(tmp_path / "gold.txt", DEV.read_text() + "# document\n[She|P1] thanked [him|P2].\n")
    flags = "--predictions-output-file", tmp_path / "out.jsonl"
    metrics = allennlp("evaluate", coreference_archive, {"stories": gold}, *flags).json()
    scores = allennlp("score", "coreference", gold, flags[1], "--json").json()
    assert 0 < scores["f1"] < 1 and scores["documents"] == 3
    assert scores == pytest.approx({name: metrics[f"coreference_{name}"] for name in scores})
    assert "has 3 documents" in allennlp("score", "coreference", DEV, flags[1]).refusal()
    save(gold, gold.read_text().replace("Lee", "Lea"))
    assert "document 2 has" in allennlp("score", "coreference", gold, flags[1]).refusal()


def test_a_student_learns_from_taught_documents(coreference_archive, tmp_path):
    texts, taught = tmp_path / "texts", tmp_path / "taught.jsonl"
    for number, story in enumerate(read(TRAIN, "stories")):
        save(texts / f"{number}.txt", story.text.replace("\n", "\n\n"))
    flags = "--model", coreference_archive, "--tasks", "coreference", "--output", taught
    assert allennlp("teach", texts, *flags).status == 0
    assert pronouns(*json_lines(taught.read_text())[:3]) == NAMES

    def train(name, **reader):
        overrides = {
            "dataset_reader.readers.stories": {"type": "jsonl", "dev_share": 0.25, **reader},
            "train_data_path.stories": f"{taught}#train",
            "validation_data_path.stories": f"{taught}#dev",
            "data_loader.num_workers": 2,
            "trainer.num_epochs": 2,
        }
        return allennlp("train", CONFIG, "-s", tmp_path / name, "-o", overrides)

    assert "documents: true" in train("refused").refusal()
    result = train("student", documents=True)
    assert result.status == 0, result.err
    metrics = json.loads((tmp_path / "student/metrics.json").read_text())
    assert metrics["validation_coreference_documents"] == 2


def test_a_document_that_has_some_mentions_is_not_taught_more(resolver):
    story, *_ = read(TRAIN, "stories")
    first, *rest = story.sentences
    bare = replace(story, sentences=tuple(sentence.with_only() for sentence in rest), part=1)
    given = [replace(story, sentences=(first,), part=0), bare, replace(bare, part=None)]
    *same, taught = Teacher(resolver, ["coreference"], 0.8)(given)
    assert same == given[:2] and all(map(mentions_of, taught.sentences))


def test_the_plugin_of_the_guide(tmp_path):
    shutil.copytree(CONFIGS, tmp_path / "training_configs")
    (code,) = (each for each in examples("plugins.md", "python") if "DocumentTask" in each)
    (script,) = (each for each in examples("plugins.md", "bash") if "my_topics" in each)
    save(tmp_path / "my_topics.py", code)
    answer = json.loads(shell(script, tmp_path))
    assert [sentence["topic"] for sentence in answer["sentences"]] == ["weather"] * 2
    save(tmp_path / "a.txt", "It went well.\n\nKim sold a boat.")
    result = allennlp("parse", "a.txt", "--model", "runs/topics/model.tar.gz", cwd=tmp_path)
    assert [each["sentences"][0]["topic"] for each in json_lines(result.out)] == ["trade"] * 2


@pytest.mark.parametrize("seed", [None, 0, 1, 2])
def test_passages_keep_the_order_and_cut_only_long_documents_in_training(seed):
    lengths = [[5, 5], [9] * 10, [3], [4, 4, 4], [7] * 9]
    random = None if seed is None else np.random.default_rng(seed)
    sampler = PassageSampler(lengths, 1, 20, random)
    passages = [passage.tolist() for passage in sampler._one_pass()]
    owners = np.repeat(range(5), list(map(len, lengths)))
    assert sorted(np.concatenate(passages)) == list(range(len(owners)))
    for document in range(5):
        runs = [run for each in passages if (run := [i for i in each if owners[i] == document])]
        assert all(run == list(range(run[0], run[-1] + 1)) for run in runs)
        assert (len(runs) > 1) == (seed is not None and sum(lengths[document]) > 20)
    assert [len(sampler.epoch()) for _ in range(3)] == [sampler.batches] * 3


@pytest.mark.slow
def test_the_shipped_config_at_small_scale(tmp_path):
    stories = read(TRAIN, "stories"), read(DEV, "stories")
    for part, own in zip(("train", "dev"), stories, strict=True):
        save(tmp_path / f"gum/{part}.conllu", written(own, "conllu"))
        save(tmp_path / f"litbank/{part}.ids", part)
        save(tmp_path / f"litbank/coref/tsv/{part}.txt", f"Kim took the {part} .")
        save(tmp_path / f"litbank/coref/tsv/{part}.ann", "MENTION\tT1\t0\t0\t0\t0\tKim\tPER\tPROP")
        save(tmp_path / f"litbank/quotations/tsv/{part}.ann", "")
        save(tmp_path / f"stories/{part}/a.txt", f"[Lee|P1 name] saw the {part}.")
        line = f"[ARG0: Kim] agreed to [*sell.01: sell] [ARG1: the {part}]. [partial]"
        save(tmp_path / f"implied_agents/{part}/a.txt", line)
    save(tmp_path / "gap/development.tsv", GAP)
    for name in ("syntax", "propbank"):
        shutil.copytree(SAMPLE / name, tmp_path / "ewt", dirs_exist_ok=True)
    env = {"CORPORA": tmp_path, "PROPBANK_FRAMES": SAMPLE / "propbank/frames"}
    flags = "-s", tmp_path / "run", "-o", {"trainer.num_epochs": 1}
    result = allennlp("train", CONFIGS / "coreference.jsonnet", *flags, env=env)
    assert result.status == 0, result.err
    assert "best_validation_coreference_f1" in (tmp_path / "run/metrics.json").read_text()

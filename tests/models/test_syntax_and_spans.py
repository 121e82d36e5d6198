"""The tasks `dependencies` and `spans`: their losses, and models that are trained on the sample."""

import json
import re
import shutil
from itertools import combinations, product

import httpx
import numpy as np
import pytest
import spacy
import torch
from lxml import html
from spacy.tokens import Doc

import predictors
from semparse_models.decoders.cky import CkyDecoder
from semparse_models.decoders.dp import DynamicProgramDecoder
from semparse_models.formats import jsonl
from semparse_models.losses.latent_hinge import LatentHinge
from semparse_models.losses.marginal import MarginalLoss
from semparse_models.structures.parts import all_spans
from semparse_models.structures.spans import Span
from semparse_models.tasks.dependencies.scores import HeadScores
from semparse_models.tasks.spans.layouts import FlatLayout, NestedLayout
from semparse_models.tasks.spans.scores import SpanScores
from tests.command_line import allennlp, shell
from tests.inference.test_spanning_trees import all_trees
from tests.serving import serving
from tests.support import CONFIGS, SAMPLE, assert_same, examples, save, written

LOSSES = {LatentHinge: torch.amax, MarginalLoss: torch.logsumexp}
CONFIG = CONFIGS / "sample_syntax.jsonnet"
TEXT = "The baker sold the horse. Kim Berg works for Harbour Bank."


def assert_same_loss(found, expected, scores):
    assert found.item() == pytest.approx(expected.item(), abs=1e-4)
    gradients = (
        torch.autograd.grad(value, scores, retain_graph=True) for value in (found, expected)
    )
    torch.testing.assert_close(*gradients, atol=1e-4, rtol=0)


@pytest.mark.parametrize("loss", LOSSES)
def test_the_loss_of_heads_is_over_all_trees(loss):
    torch.manual_seed(0)
    gold, scores = [np.array([1, 1]), np.array([2, 3, 2, 2]), np.array([0])], torch.randn(7, 4)
    expected = 0
    for heads, own in zip(gold, scores.requires_grad_().split([2, 4, 1]), strict=True):
        tokens, trees = np.arange(len(heads)), all_trees(len(heads))
        rivals = own[tokens, trees].sum(dim=1) + torch.tensor((trees != heads).sum(axis=1))
        expected += LOSSES[loss](rivals, 0) - own[tokens, heads].sum()
    found = loss().heads(HeadScores(scores, np.array([2, 4, 1])), gold)
    assert_same_loss(found.value, expected, scores)


def all_span_sets(layout, length, labels):
    spans = [Span("", *ends) for ends in all_spans(length, layout.max_width).tolist()]
    for count in range(len(spans) + 1):
        for rows in combinations(range(len(spans)), count):
            if not any(layout.conflict(spans[a], spans[b]) for a, b in combinations(rows, 2)):
                for own in product(range(labels), repeat=count):
                    yield set(zip(rows, own, strict=True))


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("is_nested", [False, True])
def test_the_loss_and_marginals_of_spans_are_over_all_sets_of_them(loss, is_nested):
    torch.manual_seed(0)
    layout = NestedLayout(2, CkyDecoder()) if is_nested else FlatLayout(2, DynamicProgramDecoder())
    scores, gold = torch.randn(7, 2, requires_grad=True), {(1, 0), (6, 1)}
    sets = list(all_span_sets(layout, 4, 2))
    masks = torch.tensor([[part in own for part in product(range(7), range(2))] for own in sets])
    totals = masks.float() @ scores.flatten()
    costs = torch.tensor([0.4 * len(own - gold) + 0.6 * len(gold - own) for own in sets])
    expected = LOSSES[loss](totals + costs, 0) - totals[sets.index(gold)]
    ours = SpanScores([scores], [4], layout)
    found = layout.loss(loss(), ours, [layout.solution(4, np.array(sorted(gold)))])
    assert_same_loss(found.value, expected, scores)

    (best,) = layout.decode(ours.parts)
    chosen = layout.chosen(4, best)
    assert set(map(tuple, chosen.tolist())) == sets[totals.argmax()]
    marginals = ((3 * totals).softmax(0) @ masks.float()).view(7, 2).detach().numpy()
    (probabilities,) = layout.marginals(ours.parts, [best], 3.0)
    assert probabilities == pytest.approx(marginals[tuple(chosen.T)], abs=1e-4)


def train(folder, config=CONFIG):
    result = allennlp("train", config, "-s", folder / "run")
    assert result.status == 0, result.err


@pytest.fixture(scope="module")
def usual(made_once):
    """The archive of the sample's config."""
    return made_once("syntax run", train) / "run/model.tar.gz"


RENAMED = """
(import '%(config)s') {
  dataset_reader+: {
    readers: { ud: { type: 'conllu', task: 'ud' }, names: { type: 'columns', task: 'names' } },
  },
  train_data_path: { ud: '%(sample)s/syntax/train.conllu', names: '%(folder)s/train.iob2' },
  validation_data_path: { ud: '%(sample)s/syntax/dev.conllu', names: '%(folder)s/dev.iob2' },
  model+: {
    local usual = super.tasks,
    tasks: { ud: usual.syntax, names: usual.entities },
    loss+: { type: 'latent_hinge', local_weight: 1 },
  },
}
"""


@pytest.fixture(scope="module")
def renamed(made_once):
    """Other names, the other loss, and a place inside the name of Harbour Bank."""

    def fill(folder):
        for name in ("train.iob2", "dev.iob2"):
            text = (SAMPLE / "entities" / name).read_text()
            save(folder / name, text.replace("Harbour\tB-ORG", "Harbour\tB-ORG|B-LOC"))
        text = RENAMED % {"config": CONFIG, "sample": SAMPLE, "folder": folder}
        train(folder, save(folder / "config.jsonnet", text))

    return made_once("renamed syntax run", fill) / "run/model.tar.gz"


def test_the_sample_is_learned_under_either_loss(usual, renamed):
    for archive, syntax, entities in ((usual, "syntax", "entities"), (renamed, "ud", "names")):
        metrics = json.loads(archive.with_name("metrics.json").read_text())
        assert metrics[f"best_validation_{syntax}_las"] > 0.8
        assert metrics[f"best_validation_{syntax}_upos_accuracy"] > 0.8
        assert metrics[f"best_validation_{entities}_f1"] > 0.7


def test_the_json_of_the_usual_names(usual):
    analysis = predictors.load(usual).predict_json({"text": TEXT})
    first, second = analysis["sentences"]
    assert [(token["head"], token["deprel"], token["upos"]) for token in first["tokens"][:3]] == [
        (1, "det", "DET"),
        (2, "nsubj", "NOUN"),
        (None, "root", "VERB"),
    ]
    assert first["entities"] == []
    assert second["entities"][0] == {
        "label": "person",
        "text": "Kim Berg",
        "start": 26,
        "end": 34,
        "tokens": [0, 1],
        "confidence": pytest.approx(0.75, abs=0.25),
    }


def test_spans_nest_if_the_corpus_does(renamed):
    (_, sentence) = predictors.load(renamed).predict_json({"text": TEXT})["sentences"]
    found = [(span["label"], span["text"]) for span in sentence["names"]]
    assert found[1:] == [("ORG", "Harbour Bank"), ("LOC", "Harbour")]


@pytest.mark.parametrize("model", ["usual", "renamed"])
def test_every_output_is_the_same_from_json_lines(model, request):
    predictor = predictors.load(request.getfixturevalue(model))
    (document,) = predictor.stream([{"text": TEXT + " <Go> & Oslo"}], 1)
    read_back = jsonl.from_json(json.loads(written([document], "jsonl")))
    outputs = {
        name: written([document], name) for name in ("jsonl", "conllu", "columns", "table", "html")
    }
    assert outputs == {name: written([read_back], name) for name in outputs}
    assert "\tVERB\t_\t_\t0\troot\t" in outputs["conllu"]
    assert "root(sold) det(baker, The)" in outputs["table"] and "%  Kim Berg\n" in outputs["table"]
    page = html.fromstring(outputs["html"])
    assert "Kim Berg" in page.xpath("//details[@data-view='Spans']//dd//text()")
    assert "nsubj" in page.xpath("//details[@data-view='Syntax']//span/text()")


@pytest.mark.parametrize("model", ["usual", "renamed"])
def test_an_ensemble_of_one_model_twice_and_a_batch_change_nothing(model, request, tmp_path):
    archive = request.getfixturevalue(model)
    result = allennlp("ensemble", archive, archive, "--output", tmp_path / "two.tar.gz")
    assert result.status == 0, result.err
    texts = [TEXT, "Oslo", "We saw Ana in Lima on Monday."]
    alone = [predictors.load(archive).predict_json({"text": text}) for text in texts]
    assert_same(list(predictors.load(tmp_path / "two.tar.gz").pipe(texts)), alone)


def test_the_server_gives_them_and_describes_them(usual):
    with serving(usual) as (_, address):
        answer = httpx.post(f"{address}/predict", json={"text": TEXT}).json()
        schemas = httpx.get(f"{address}/openapi.json").json()["components"]["schemas"]
    assert_same(answer, predictors.load(usual).predict_json({"text": TEXT}))
    assert {"head", "deprel", "upos"} <= schemas["TokenObject"]["properties"].keys()
    assert "SpanList" in json.dumps(schemas["SentenceObject"]["additionalProperties"])
    assert {"label", "confidence"} <= schemas["LabelledSpanObject"]["properties"].keys()


def pipeline(archive):
    nlp = spacy.blank("en")
    nlp.add_pipe("semparse", config={"model": str(archive)})
    return nlp


@pytest.mark.parametrize(
    ("model", "group", "count"), [("usual", "entities", 2), ("renamed", "names", 3)]
)
def test_spacy_gets_the_parse_and_the_outermost_names(model, group, count, request):
    doc = pipeline(request.getfixturevalue(model))(TEXT)
    assert [(token.head.text, token.dep_, token.pos_) for token in doc[1:3]] == [
        ("sold", "nsubj", "NOUN"),
        ("sold", "ROOT", "VERB"),
    ]
    assert [sentence.start for sentence in doc.sents] == [0, 6]
    assert [name.text for name in doc.ents] == ["Kim Berg", "Harbour Bank"]
    assert len(doc.spans[group]) == count and doc.ents[0]._.semparse["score"] > 0.5


def test_spacy_keeps_an_earlier_components_parse_and_names(usual):
    nlp = pipeline(usual)
    doc = Doc(nlp.vocab, ["Kim", "left"], heads=[0, 0], deps=["ROOT", "x"], ents=["O", "B-SIDE"])
    doc = nlp(doc)
    assert [token.dep_ for token in doc] == ["ROOT", "x"]
    assert [name.label_ for name in doc.ents] == ["SIDE"]


@pytest.mark.parametrize("starts", [None, [0, 3, 7]])
def test_each_of_spacys_sentences_is_one_tree_whatever_its_tokens(usual, starts):
    nlp = pipeline(usual)
    words = ["\n", "Kim Lee", "pur-", "\n", "chased", "it.", "She", "didn't", "\n\n", "leave"]
    spaces = [word.strip() not in ("", "pur-") for word in words]
    flags = starts and [place in starts for place in range(len(words))]
    doc = nlp(Doc(nlp.vocab, words, spaces, sent_starts=flags))
    assert starts in (None, [sentence.start for sentence in doc.sents])
    for sentence in doc.sents:
        assert sorted(sentence.root.subtree) == list(sentence)
    assert doc.has_annotation("DEP", require_complete=True) and not nlp("").ents


def test_the_guide(usual, tmp_path, capsys, monkeypatch):
    shutil.copytree(CONFIGS, tmp_path / "training_configs")
    shutil.copytree(usual.parent, tmp_path / "runs/syntax")
    monkeypatch.chdir(tmp_path)
    training, *scripts = examples("syntax-and-names.md", "sh")
    assert training.split()[2:] == [f"training_configs/{CONFIG.name}", "-s", "runs/syntax"]
    table, dependencies, spans = (shell(script, tmp_path) for script in scripts)
    assert "person" in table and "nsubj(" in table
    assert float(dependencies.split()[1]) > 80 and float(spans.split()[1]) > 70
    (code,) = examples("syntax-and-names.md", "python")
    exec(code)
    assert capsys.readouterr().out.splitlines() == re.findall("^# (.*)", code, re.MULTILINE)


@pytest.mark.parametrize(("name", "figure"), [("syntax", "las"), ("entities", "f1")])
def test_the_shipped_configs_train(tmp_path, tiny_transformer, name, figure):
    dev, corpus = sorted((SAMPLE / name).iterdir())
    env = {f"{name.upper()}_TRAIN": corpus, f"{name.upper()}_DEV": dev}
    overrides = {"model.encoder.model_name": tiny_transformer, "trainer.num_epochs": 1}
    config = CONFIGS / f"{name}.jsonnet"
    result = allennlp("train", config, "-s", tmp_path, "-o", overrides, env=env)
    assert result.status == 0, result.err
    assert f"best_validation_{name}_{figure}" in (tmp_path / "metrics.json").read_text()

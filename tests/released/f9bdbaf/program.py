"""A user's program, written to the docs of f9bdbaf. It checks only answers that are beyond doubt.

It runs in a folder that has `training_configs`, with this folder's path as its argument.
"""

import json
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

import spacy
import torch
from allennlp.data import DatasetReader
from allennlp.predictors import Predictor

import predictors
from semparse_models.data.sentence_field import instance_of
from semparse_models.decoders.decoder import Decoder
from semparse_models.formats.rolesets import read_rolesets
from semparse_models.losses.loss import LossValue
from semparse_models.structures import Sentence
from semparse_models.tasks import Task, TaskContext

SALE = "Kim sold the boat to Sam."


@DatasetReader.register("capitals")
class CapitalsReader(DatasetReader):
    def _read(self, file_path):
        for line in Path(file_path).read_text("utf-8").splitlines():
            sentence = Sentence.from_words(line.split())
            assert sentence.frames is sentence.graph is sentence.tree is sentence.propositions
            labels = [str(word.istitle()) for word in sentence.words]
            yield instance_of(sentence.with_annotation("capitals", labels))


class Accuracy:
    def __init__(self):
        self.tokens = Counter()

    def add(self, gold, system):
        pairs = zip(gold.annotation("capitals"), system.annotation("capitals"), strict=True)
        self.tokens.update(expected == found for expected, found in pairs)

    def results(self):
        return {"accuracy": self.tokens[True] / self.tokens.total()}


@Task.register("capitals")
class CapitalsTask(Task):
    def __init__(self, context: TaskContext):
        super().__init__(context)
        self.scorer = torch.nn.Linear(context.input_dim, len(self.labels))

    def learn_labels(self, sentences):
        return sorted({label for sentence in sentences for label in self.annotation(sentence)})

    def score(self, batch):
        return [self.scorer(vectors) for vectors in batch.vectors]

    def losses(self, batch):
        for sentence, scores in zip(batch.sentences, self.score(batch), strict=True):
            gold = [self.labels.index(label) for label in self.annotation(sentence)]
            yield LossValue(self.loss.choices(scores, torch.tensor(gold)))

    def decode(self, sentence, scores):
        return [self.labels[index] for index in scores.argmax(dim=1).tolist()]

    def new_metric(self):
        return Accuracy()


@Decoder.register("no_arguments")
class NoArguments(Decoder):
    def frames(self, batch):
        lowered = [replace(parts, argument_scores=parts.argument_scores - 1e4) for parts in batch]
        return Decoder.by_name("dp")().frames(lowered)

    def arcs(self, batch):
        return Decoder.by_name("dp")().arcs(batch)


def allennlp(*arguments):
    command = [sys.executable, Path(sys.executable).with_name("allennlp"), *arguments]
    result = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stderr
    return result.stdout


def use_the_english_model():
    predictor = predictors.load()
    (sentence,) = predictor.predict_json({"text": SALE})["sentences"]
    sale = next(frame for frame in sentence["frames"] if frame["frame"] == "Commerce_sell")
    assert [each["text"] for each in sale["arguments"]] == ["Kim", "the boat", "to Sam"]
    assert sale["confidence"] > 0.5 and sale["lexical_unit"] == "sell.v"
    assert [(each["frame"], each["factuality"] > 0) for each in sentence["propositions"]] == [
        ("sell.01", True)
    ]
    assert {"head": 1, "dependent": 0, "label": "ARG1"} in sentence["dependencies"]
    assert sentence["tops"] == [1] and sentence["tree"].startswith("(TOP (S (NP (NNP Kim))")

    rows = predictor.rows([SALE], frames=["Commerce_sell"], min_confidence=0.5)
    assert [row["role"] for row in rows] == ["Seller", "Goods", "Buyer"]
    Path("deals.json").write_text('{"acquire.v": ["Commerce_buy"], "buyer.n": []}')
    texts = [{"id": "a", "text": "Acme Corp did not acquire the mill."}]
    (event,) = predictor.events(texts, frames=["Commerce_buy"], lexicon="deals.json")
    assert (event["id"], event["agent_head"], event["status"]) == ("a", "Acme Corp", "negated")

    nlp = spacy.blank("en")
    nlp.add_pipe("semparse", config={"frames": ["Commerce_sell"]})
    doc = nlp(SALE)
    assert doc.spans["arguments"].attrs["frames"] == [0, 0, 0]
    assert [span.label_ for span in doc.spans["frames"]] == ["Commerce_sell"]


def use_plugins(release):
    Path(".allennlp_plugins").write_text("program\n")
    Path("capitals.txt").write_text("Kim left Oslo\nthe boat left Lima\n")
    Path("dev.txt").write_text("Sam reached Lima\n")
    Path("own.jsonnet").write_text("""(import 'training_configs/sample.jsonnet') {
      dataset_reader+: { readers+: { capitals: { type: 'capitals' } } },
      train_data_path+: { capitals: 'capitals.txt' },
      validation_data_path+: { capitals: 'dev.txt' },
      model+: { tasks+: { capitals: { type: 'capitals' } } },
    }""")
    allennlp("train", "own.jsonnet", "-s", "run", "--overrides", '{"trainer.num_epochs": 1}')
    assert "validation_capitals_accuracy" in json.loads(Path("run/metrics.json").read_text())
    parsed = allennlp("parse", "--model", "run/model.tar.gz", "--text", "Kim left")
    assert len(json.loads(parsed)["sentences"][0]["capitals"]) == 2

    overrides = {"model.decoder": {"type": "no_arguments"}}
    request = {"text": SALE, "targets": [{"start": 4, "end": 8}]}
    Path("request.jsonl").write_text(json.dumps(request))
    archive = release / "plain.tar.gz"
    answer = allennlp("predict", archive, "request.jsonl", "-o", json.dumps(overrides))
    assert json.loads(answer)["sentences"][0]["frames"][0]["arguments"] == []
    (frame,) = Predictor.from_path(archive).predict_json(request)["sentences"][0]["frames"]
    assert frame["frame"] == "Commerce_sell" and frame["arguments"]


if __name__ == "__main__":
    sys.modules["program"] = sys.modules[__name__]  # So that its classes are registered once.
    use_the_english_model()
    use_plugins(Path(sys.argv[1]))
    rolesets = read_rolesets(Path("training_configs/sample/propbank/frames"))
    assert rolesets.of_lemma("sell") == ["sell.01"]

import torch
from allennlp.predictors import Predictor

from semparse_models.modules.pruning.pruner import standard_structures
from semparse_models.structures import Frame, Sentence
from semparse_models.structures.parts import all_spans
from tests.support import SAMPLE, sentences

DEV = [
    *sentences(f"{SAMPLE}/framenet#dev", "framenet"),
    *sentences(SAMPLE / "dm/dev.sdp", "sdp"),
    *sentences(SAMPLE / "trees/dev.mrg", "brackets"),
]


def analyses(model):
    """Of each sentence, by the task whose corpus it is in."""
    parsed = model.parse([sentence.without_answers() for sentence in DEV])
    return [
        [(frame.name, frame.arguments) for frame in found.frames]
        if gold.frames
        else found.annotation(*gold.annotations)
        for gold, found in zip(DEV, parsed, strict=True)
    ]


def loss_of_sieve(model, gold):
    structures = list(map(standard_structures, gold))
    (term,) = model.sieve.losses(model.encode(gold), structures)
    return term.value


def test_a_sieve_drops_most_parts_and_changes_no_analysis(archive):
    sifted, whole = (
        Predictor.from_path(archive, overrides={"model.sieve.threshold": threshold})._model
        for threshold in (0.001, 0)
    )
    assert analyses(sifted) == analyses(whole)
    for model, is_fitting in (
        (sifted, lambda share: share < 0.6),
        (whole, lambda share: share == 1),
    ):
        batch = model.encode(DEV)
        targets = [
            placed.target(f) for placed in batch.placed for f in placed.sentence.frames or ()
        ]
        for kept in (
            batch.pruning.arguments(targets, 20),
            batch.pruning.arcs(batch.placed),
            batch.pruning.constituents(batch.placed),
        ):
            assert is_fitting(
                sum(flags.sum() for flags in kept) / sum(flags.size for flags in kept)
            )


def test_a_sentences_scores_ignore_its_batch_and_teach_only_the_sieve(archive):
    model = Predictor.from_path(archive)._model
    model.sieve.train()
    loss = loss_of_sieve(model, DEV)
    alone = sum(loss_of_sieve(model, [sentence]) for sentence in DEV)
    assert torch.isclose(loss, alone, rtol=1e-3)
    names, weights = zip(*model.named_parameters(), strict=True)
    gradients = torch.autograd.grad(loss, weights, allow_unused=True)
    assert {n.split(".")[0] for n, g in zip(names, gradients, strict=True) if g is not None} == {
        "sieve"
    }


def test_in_training_a_sieve_keeps_the_gold_parts_and_teaches_the_encoder(archive):
    strict = {"model.sieve": {"hidden_dim": 32, "rank": 16, "threshold": 1 - 1e-9}}
    losses = []
    for in_training in (False, True):
        overrides = strict | {"model.dropout": 0, "model.encoder.word_dropout": 0}
        overrides["model.sieve"] = strict["model.sieve"] | {"in_training": in_training}
        model = Predictor.from_path(archive, overrides=overrides)._model.train()
        sieve_loss = loss_of_sieve(model, DEV)
        losses.append((model(DEV)["loss"] - sieve_loss / len(DEV)).item())
        sieve_loss.backward()
        assert any(p.grad is not None for p in model.encoder.parameters()) == in_training
    assert 0 <= losses[1] < losses[0]  # With fewer rivals, and the same gold parts.


def test_far_parts_are_ruled_out_only_in_a_long_sentence(archive):
    model = Predictor.from_path(archive, overrides={"model.sieve.threshold": 1e-300})._model
    batch = model.encode([Sentence.from_words(["sold"] * length) for length in (100, 101)])
    whole, cut = batch.pruning.arcs(batch.placed)
    assert whole.all() and cut[0, :51].all() and not cut[0, 51:].any()
    targets = [placed.target(Frame((0,))) for placed in batch.placed]
    whole, cut = batch.pruning.arguments(targets, 20)
    assert whole.all() and all_spans(101, 20)[cut].max() == 51

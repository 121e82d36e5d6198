import shutil
from dataclasses import replace

import numpy as np
import pytest
import torch
from allennlp.models import load_archive
from scipy.special import expit, logit

from semparse_models.inference.joint import decode_frames
from semparse_models.metrics.calibration import calibration_error
from semparse_models.structures import Frame
from semparse_models.structures.parts import FrameParts, all_spans
from semparse_models.tasks.roles.calibrator import SCALES, Calibrator, Choice, choices_of
from semparse_models.tasks.roles.predicates import Labelling, Predicate
from tests.support import SAMPLE, sentences

CORPORA = {
    "frames": (f"{SAMPLE}/framenet#dev", "framenet"),
    "propbank": (SAMPLE / "propbank/dev.gold_conll", "propbank"),
}


def choice(score, target_probability=None):
    return Choice({scale: expit(scale * score) for scale in SCALES}, True, target_probability)


@pytest.mark.parametrize("sense_scores", [None, np.array([0, 2], np.float32)])
def test_choices_have_the_marginals_of_the_scaled_scores(sense_scores):
    only_one = np.zeros(1, np.float32), np.zeros(1, np.int64), all_spans(1)
    parts = FrameParts(1, *only_one, np.full((1, 1), 0.5, np.float32))
    predicate = Predicate(0, None, Frame((0,), confidence=0.7))
    labelling = Labelling(predicate, None, parts, *decode_frames([parts]), sense_scores)
    ((sense, argument),) = choices_of([labelling], SCALES)
    assert argument.marginals == pytest.approx(choice(0.5).marginals)
    assert sense.has_rival == (sense_scores is not None)
    assert sense.marginals[3] == pytest.approx(expit(6) if sense.has_rival else 1)
    assert sense.target_probability == argument.target_probability == 0.7


def test_an_unfitted_confidence_is_the_marginal_times_the_targets_probability():
    assert Calibrator()([choice(1), choice(1, 0.5)]) == pytest.approx([expit(1), expit(1) / 2])


def test_fitting_recovers_the_true_probabilities_for_given_and_found_targets():
    random, calibrator = np.random.default_rng(1), Calibrator()
    scores, of_targets = random.uniform(0, 1.5, 8000), random.uniform(0.3, 1, 8000)
    if_given = expit(3 * scores - 2)
    if_found = expit(logit(if_given * of_targets) - 1)  # The finder is too sure of itself.
    choices = [*map(choice, scores), *map(choice, scores, of_targets)]
    truth = np.concatenate([if_given, if_found])
    calibrator.fit(list(zip(choices, random.random(len(truth)) < truth, strict=True)))
    assert calibrator(choices) == pytest.approx(truth, abs=0.04)


def confidences(model, task, questions):
    """Those of the senses, and those of the arguments."""
    frames = [frame for each in model.parse(questions, [task]) for frame in each.annotation(task)]
    of_arguments = [each for frame in frames for each in frame.argument_confidences or ()]
    return np.array([frame.confidence for frame in frames]), np.array(of_arguments)


def given_and_raw(task):
    given = [sentence.without_answers() for sentence in sentences(*CORPORA[task])]
    return given, [sentence.with_annotation(task, None) for sentence in given]


def errors(model, task, gold):
    model.eval()(gold)
    metrics = model.get_metrics(reset=True)
    return [metrics[f"{task}_{kind}calibration_error"] for kind in ("", "end_to_end_")]


@pytest.mark.parametrize("task", CORPORA)
def test_false_targets_lower_the_confidences_from_raw_text_alone(archive, task):
    model, gold = load_archive(archive).model.eval(), sentences(*CORPORA[task])
    with_false_targets = [*gold, *(each.with_annotation(task, ()) for each in gold)]
    given, raw = given_and_raw(task)
    model.calibrate([gold] * 10)
    before = confidences(model, task, given), confidences(model, task, raw)
    errors_before = errors(model, task, with_false_targets)

    model.calibrate([with_false_targets] * 10)
    assert np.hstack(confidences(model, task, given)) == pytest.approx(np.hstack(before[0]))
    for old, new in zip(before[1], confidences(model, task, raw), strict=True):
        assert new.mean() == pytest.approx(old.mean() / 2, abs=0.06)
    from_given, from_raw_text = errors(model, task, with_false_targets)
    assert from_given == pytest.approx(errors_before[0])
    assert from_raw_text < errors_before[1] - 0.15


@pytest.mark.parametrize("task", ["frames", "propbank"])
def test_a_partly_annotated_sentence_says_nothing_of_found_targets(archive, task):
    model = load_archive(archive).model
    calibrator = model.tasks[task].sense_calibrator = Calibrator()
    model.calibrate([[each.marked_partial(task) for each in sentences(*CORPORA[task])]])
    assert not calibrator.weights.equal(Calibrator().weights)
    assert calibrator.raw_text_weights.equal(Calibrator().raw_text_weights)


def test_a_corpus_without_rolesets_does_not_make_every_proposition_wrong(archive):
    model = load_archive(archive).model.eval()
    gold = [
        each.with_annotation("propbank", tuple(replace(p, name=None) for p in each.propositions))
        for each in sentences(*CORPORA["propbank"])
    ]
    model.calibrate([gold] * 10)
    of_senses, _ = confidences(model, "propbank", given_and_raw("propbank")[0])
    assert of_senses.min() > 0.8


@pytest.mark.parametrize("task", CORPORA)
def test_a_run_of_format_3_keeps_its_confidences(run_folder, tmp_path, task):
    """A sense was multiplied by its target's probability, and an argument was not."""
    run = shutil.copytree(run_folder, tmp_path / "run")
    weights = torch.load(run / "best.th")
    old = {name: tensor for name, tensor in weights.items() if "calibrator" not in name}
    for name in ("frames.", "propbank.sense_", "propbank.argument_"):
        old[f"{name}calibrator.scale"] = torch.tensor(3.0)
        old[f"{name}calibrator.weights"] = torch.tensor([0, 1, 1, 0, 2], dtype=torch.float64)
    torch.save(old, run / "best.th")
    model, (given, raw) = load_archive(run).model.eval(), given_and_raw(task)
    with torch.no_grad():
        found = model.tasks[task].predicates(model.encode(raw))
    of_targets = np.array([predicate.frame.confidence for predicate in found])
    for questions, factor in (given, 1), (raw, of_targets):
        of_senses, of_arguments = confidences(model, task, questions)
        assert of_senses == pytest.approx(expit(1) * factor, abs=1e-4)
        assert of_arguments == pytest.approx(expit(2), abs=1e-4)


def test_only_the_step_of_calibration_fits_confidences(archive):
    model = load_archive(archive).model
    calibrator = model.tasks["frames"].argument_calibrator
    fitted = calibrator.raw_text_weights.clone()
    assert not fitted.equal(Calibrator().raw_text_weights)  # Training ended with that step.

    other_data = sentences(f"{SAMPLE}/framenet#train", "framenet")
    model.train().eval()(other_data)
    model.get_metrics(reset=True)
    assert calibrator.raw_text_weights.equal(fitted)
    model.calibrate([other_data])
    assert not calibrator.raw_text_weights.equal(fitted)


def test_calibration_error():
    assert calibration_error([0.75] * 4 + [1.0], [True, True, True, False, True]) == 0
    assert calibration_error([0.9, 0.9, 0.2], [True, False, True]) == pytest.approx(1.6 / 3)


def test_every_frame_and_argument_has_a_confidence(predictor):
    (frame,) = predictor.predict_json({"text": "Kim sold the boat."})["sentences"][0]["frames"]
    assert len(frame["arguments"]) == 2
    assert all(0.5 < part["confidence"] <= 1 for part in (frame, *frame["arguments"]))

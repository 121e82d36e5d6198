import numpy as np
import pytest
from allennlp.models import load_archive
from scipy.special import expit

from semparse_models.inference.joint import decode_frames
from semparse_models.metrics.calibration import calibration_error
from semparse_models.modules.calibrator import Calibrator, calibration_features
from semparse_models.structures.parts import FrameParts, all_spans
from tests.support import SAMPLE, sentences


def one_word_problems(random, count):
    """Each has one frame, and one argument, whose score is positive."""
    scores = random.uniform(0.01, 1.5, count).astype(np.float32)
    fixed = 1, np.zeros(1, np.float32), np.zeros(1, np.int64), all_spans(1)
    batch = [FrameParts(*fixed, score.reshape(1, 1)) for score in scores]
    return scores, batch, decode_frames(batch)


def test_an_unfitted_confidence_is_the_marginal():
    scores, *problems = one_word_problems(np.random.default_rng(0), 5)
    assert np.array(Calibrator()(*problems))[:, 1] == pytest.approx(expit(scores), abs=1e-5)


def test_fitting_recovers_the_true_chances():
    random, calibrator = np.random.default_rng(1), Calibrator()
    scores, *problems = one_word_problems(random, 4000)
    chances = expit(3 * scores - 2)
    right = [[bool(index % 10), random.random() < chance] for index, chance in enumerate(chances)]
    calibrator.fit(list(zip(calibration_features(*problems), right, strict=True)))
    frames, arguments = np.array(calibrator(*problems)).T
    assert frames == pytest.approx(0.9, abs=0.01)
    assert arguments == pytest.approx(chances, abs=0.04)


def test_only_the_step_of_calibration_fits_confidences(archive):
    model = load_archive(archive).model
    calibrator = model.tasks["frames"].calibrator
    fitted = calibrator.weights.clone()
    assert not fitted.equal(Calibrator().weights)  # Training ended with that step.

    other_data = sentences(f"{SAMPLE}/framenet#test", "framenet")
    model.train().eval()(other_data)
    model.get_metrics(reset=True)
    assert calibrator.weights.equal(fitted)
    model.calibrate([other_data])
    assert not calibrator.weights.equal(fitted)


def test_calibration_error():
    assert calibration_error([0.75] * 4 + [1.0], [True, True, True, False, True]) == 0
    assert calibration_error([0.9, 0.9, 0.2], [True, False, True]) == pytest.approx(1.6 / 3)


def test_every_frame_and_argument_has_a_confidence(predictor):
    (frame,) = predictor.predict_json({"text": "Kim sold the boat."})["sentences"][0]["frames"]
    assert len(frame["arguments"]) == 2
    assert all(0.5 < part["confidence"] <= 1 for part in (frame, *frame["arguments"]))

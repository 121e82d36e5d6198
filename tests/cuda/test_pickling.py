import pickle

import pytest
from allennlp.predictors import Predictor

from tests.support import ROOT


@pytest.mark.parametrize("kernels", ["tables", "compiled"])
@pytest.mark.parametrize("name", ["plain", "grammar"])
def test_a_predictor_can_be_pickled_after_use(cupy, name, kernels):
    overrides = {"model.tree_decoder": {"type": "cupy_cky", "kernels": kernels}}
    archive = ROOT / f"tests/released/7fe68e1/{name}.tar.gz"
    predictor, request = Predictor.from_path(archive, overrides=overrides), {"text": "Kim sold it."}
    expected = predictor.predict_json(request)
    pickled = pickle.dumps(predictor)
    # The stand-in for CuPy can be pickled, which the module and a device's kernels cannot.
    assert b"tests.cuda.host" not in pickled
    assert pickle.loads(pickled).predict_json(request) == expected

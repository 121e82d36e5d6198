"""`model.frames`, `.dm`, `.trees` and `.sieve`."""

import pytest
from allennlp.common import Params

from semparse_models.archives.short_keys import in_spelling_of, long_form


@pytest.mark.parametrize(
    ("short", "long"),
    [
        (
            {"dm": {"bias": 1}, "trees": None, "tasks": {"psd": {"type": "graph"}}},
            {"tasks": {"dm": {"type": "graph", "bias": 1}, "psd": {"type": "graph"}}},
        ),
        ({"sieve": {}}, {"pruner": {"type": "sieve"}, "pruner_name": "sieve"}),
        ({"sieve": {"rank": 2}, "pruner": {}}, {"pruner": {}}),
    ],
)
def test_the_long_form(short, long):
    assert long_form(Params(short)).as_dict(quiet=True) == long


@pytest.mark.parametrize(
    ("model", "key", "expected"),
    [
        ({"dm": {}}, "tasks.dm.bias", "dm.bias"),
        ({"tasks": {"dm": {"type": "graph"}}}, "dm.bias", "tasks.dm.bias"),
        ({"sieve": {}}, "pruner.threshold", "sieve.threshold"),
        ({"pruner": {"type": "sieve"}}, "sieve.threshold", "pruner.threshold"),
        ({"sieve": {"rank": 2}, "pruner": {}}, "pruner.arc_threshold", "pruner.arc_threshold"),
    ],
)
def test_an_override_finds_its_setting_in_either_spelling(model, key, expected):
    assert in_spelling_of(model, key) == expected

import json

import pytest

from semparse_models.errors import InputError
from semparse_models.formats import json_array
from tests.support import SAMPLE, read, save, written

OBJECTS = [{"text": "Kim left.", "meta": {"n": n}} for n in range(4)]
A, B, C, D = map(json.dumps, OBJECTS)


def items(content):
    return list(json_array.items(enumerate(content.splitlines(), start=1), "a.json"))


@pytest.mark.parametrize(
    ("content", "lines"),
    [
        (f"[\n{A},\n{B},\n{C},\n{D}\n]", [2, 3, 4, 5]),
        (f"\n[\n{A},\n{B}, {C},\n\n{D}]", [3, 4, 4, 6]),
        (f"[{A}, {B}, {C}, {D}]", [1, 1, 1, 1]),
        (json.dumps(OBJECTS, indent=1), [2, 8, 14, 20]),
    ],
)
def test_any_layout_gives_each_item_with_its_line(content, lines):
    assert items(content) == list(zip(lines, OBJECTS, strict=True))


def test_an_array_that_is_cut_short_is_refused():
    with pytest.raises(InputError, match="not JSON"):
        items(f"[\n{A},\n{B},\n")


def test_our_own_array_is_read_at_any_size(tmp_path, monkeypatch):
    documents = read(SAMPLE / "dm/dev.sdp", "sdp")
    content = written(documents, "json")
    assert len(json.loads(content)) == len(documents)
    monkeypatch.setattr(json_array, "MAX_LINE_LENGTH", len(content) // 2)
    assert written(read(save(tmp_path / "a.json", content), "json"), "json") == content

"""Each test runs only where its corpus's variable is set."""

from pathlib import Path

import pytest

from tests.support import corpus, read, save, sentences, written

# Targets and argument spans in each split, as counted from the XML.
COUNTS = {
    "1.5": {"train": (17_148, 29_624), "dev": (2_332, 4_060), "test": (4_458, 7_210)},
    "1.7": {"train": (19_904, 34_815), "dev": (2_309, 4_031), "test": (6_728, 11_343)},
}


@pytest.mark.parametrize("split", ["train", "dev", "test"])
def test_framenet_counts(split):
    release = corpus("FRAMENET_DIR")
    version = "1.7" if len(list(Path(release, "fulltext").glob("*.xml"))) > 100 else "1.5"
    frames = [f for s in sentences(f"{release}#{split}", "framenet") for f in s.frames]
    assert (len(frames), sum(len(frame.arguments) for frame in frames)) == COUNTS[version][split]


@pytest.mark.parametrize(("variable", "name"), [("SDP_DEV", "sdp"), ("TREEBANK_DEV", "brackets")])
def test_round_trip_through_json_lines(tmp_path, variable, name):
    documents = read(corpus(variable), name)
    lines = save(tmp_path / "a.jsonl", written(documents, "jsonl"))
    assert read(save(tmp_path / "again", written(read(lines, "jsonl"), name)), name) == documents

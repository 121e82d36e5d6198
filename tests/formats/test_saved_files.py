"""Files as editors and archivers really leave them."""

import gzip

import pytest

from semparse_models import files
from semparse_models.errors import InputError
from tests.support import SAMPLE, read, sentences, written

DM = SAMPLE / "dm/dev.sdp"
CONTENTS = {
    "sdp": DM.read_bytes(),
    "brackets": (SAMPLE / "trees/dev.mrg").read_bytes(),
    "framenet": (SAMPLE / "framenet/fulltext/Sample__Village.xml").read_bytes(),
    "jsonl": written(read(DM, "sdp"), "jsonl").encode(),
}
CHANGES = {
    "bom": lambda content: b"\xef\xbb\xbf" + content,
    "crlf": lambda content: content.replace(b"\n", b"\r\n"),
    "unended": bytes.rstrip,
    "padded": lambda content: content.replace(b"\n", b" \n") + b"\n\n",
    "gz": gzip.compress,
}


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("name", CONTENTS)
def test_the_same_sentences_come_out(tmp_path, name, change):
    clean, changed = tmp_path / "clean", tmp_path / f"changed.{change}"
    clean.write_bytes(CONTENTS[name])
    changed.write_bytes(CHANGES[change](CONTENTS[name]))
    assert len(sentences(clean, name)) == 6
    assert sentences(changed, name) == sentences(clean, name)


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16"])
def test_another_encoding_is_refused(tmp_path, encoding):
    (tmp_path / "a.mrg").write_text("(NP (NN café))", encoding)
    with pytest.raises(InputError, match=r"a\.mrg:1: not UTF-8"):
        read(tmp_path / "a.mrg", "brackets")


def test_a_cut_off_gzip_file_is_refused(tmp_path):
    (tmp_path / "a.gz").write_bytes(gzip.compress(CONTENTS["sdp"])[:-30])
    with pytest.raises(InputError, match="not a whole gzip file"):
        read(tmp_path / "a.gz", "sdp")


def test_reading_goes_on_after_a_line_over_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_LINE_LENGTH", 5)
    (tmp_path / "a").write_text("12345\n" + "x" * 40 + "\nlast")
    first, (number, error), last = files.lines_or_errors(tmp_path / "a")
    assert (first, number, last) == ((1, "12345"), 2, (3, "last"))
    assert "over the limit" in error.problem

"""Files as editors and archivers really leave them."""

import gzip

import pytest

from semparse_models import files
from semparse_models.errors import InputError
from semparse_models.formats.codecs import read_documents
from semparse_models.formats.source import Source
from tests.support import SAMPLE, read, save, sentences, written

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


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16-le"])
def test_another_encoding_is_refused_until_it_is_named(tmp_path, encoding):
    (tmp_path / "a.mrg").write_text("(NP (NN café))", encoding)
    with pytest.raises(InputError, match=r"a\.mrg:1: not UTF-8.*--encoding"):
        read(tmp_path / "a.mrg", "brackets")
    (document,) = read_documents(Source.parse(tmp_path / "a.mrg", encoding), "brackets")
    assert document.text == "café"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_byte_order_mark_overrules_the_named_encoding(tmp_path, encoding):
    (tmp_path / "a").write_bytes("\ufeffcafé 😀\r\nb".encode(encoding))
    assert list(files.read_lines(tmp_path / "a", "cp1252")) == [(1, "café 😀"), (2, "b")]


def test_half_a_character_of_utf_16_is_refused(tmp_path):
    (tmp_path / "a").write_bytes("ab".encode("utf-16") + b"c")
    with pytest.raises(InputError, match="not utf-16-le text"):
        list(files.read_lines(tmp_path / "a"))


@pytest.mark.parametrize("encoding", ["windows", "base64"])
def test_an_unknown_encoding_is_refused(encoding):
    with pytest.raises(InputError, match=f"--encoding {encoding} is unknown"):
        Source.parse(DM, encoding)


@pytest.mark.parametrize("block_size", [1, 2, 3, 100])
def test_lines_keep_their_ends_wherever_a_block_ends(tmp_path, monkeypatch, block_size):
    monkeypatch.setattr(files.reading, "_BLOCK_SIZE", block_size)
    lines = ["é\r\n", "\r\n", "a\u2028b\x0c\n", "c\r", "d\r"]
    (tmp_path / "a").write_bytes("".join(lines).encode())
    assert list(files.lines_with_ends(tmp_path / "a")) == lines


def test_a_cut_off_gzip_file_is_refused(tmp_path):
    (tmp_path / "a.gz").write_bytes(gzip.compress(CONTENTS["sdp"])[:-30])
    with pytest.raises(InputError, match="not a whole gzip file"):
        read(tmp_path / "a.gz", "sdp")


def test_reading_goes_on_after_a_line_over_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(files.reading, "MAX_LINE_LENGTH", 5)
    monkeypatch.setattr(files.reading, "_BLOCK_SIZE", 4)
    (tmp_path / "a").write_text("12345\n" + "x" * 40 + "\nlast")
    first, (number, error), last = files.lines_or_errors(tmp_path / "a")
    assert (first, number, last) == ((1, "12345"), 2, (3, "last"))
    assert "over the limit" in error.problem


def test_a_nul_character_is_named(tmp_path):
    with pytest.raises(InputError, match=r"a:2: .*a NUL character"):
        list(files.read_lines(save(tmp_path / "a", "Go\nStop\0\n")))


def test_a_documents_id_has_no_suffix_in_any_case(tmp_path):
    (tmp_path / "Town.XML.GZ").write_bytes(gzip.compress(CONTENTS["framenet"]))
    assert read(tmp_path / "Town.XML.GZ", "framenet")[0].id == "Town:1"

"""Every format that we read: round trips, files as people save them, and fuzzing."""

import gzip
import random
import re
import tracemalloc
from contextlib import suppress

import pytest

from semparse_models.errors import InputError
from tests.formats.examples import FORMATS, example, load

CHANGES = {
    "": lambda content: content,
    "bom": lambda content: b"\xef\xbb\xbf" + content,
    "crlf": lambda content: content.replace(b"\n", b"\r\n"),
    "unended": bytes.rstrip,
    "padded": lambda content: content.replace(b"\n", b" \n") + b"\n\n",
    "blank first": lambda content: b"\n\n" + content,
    "gz": gzip.compress,
    "utf-16": lambda content: content.decode().replace('"UTF-8"', '"UTF-16"').encode("utf-16"),
}
NASTY = [
    b"",
    b"\0",
    b"\xff",
    b"\t",
    b"\n",
    b"\r",
    b"-1",
    b"0",
    b"9" * 5000,
    b"1e999",
    b"NaN",
    b"null",
]
NASTY += [b"(" * 3000, b"[" * 3000, b"<a>" * 3000, b")", b'"', b"[]", b"{}", b"\\ud800", b"true"]
NASTY += ["²".encode(), "\u2028".encode(), b"&#0;", b"->", b"|", b"'", b"_", b" " * 3000]
_PIECE = re.compile(rb"\d+|\w+|.", re.DOTALL)


@pytest.fixture
def folder(tmp_path):
    (own := tmp_path / "my files").mkdir()
    return own


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("name", FORMATS)
def test_what_is_written_is_read_however_it_was_saved(folder, name, change):
    path = folder / (name + ".gz" * (change == "gz"))
    for seed in range(3 if change else 30):
        text, expected = example(name, random.Random(seed), path)
        path.write_bytes(CHANGES[change](text.encode()))
        assert load(name, path) == expected, seed


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-le"])
@pytest.mark.parametrize("name", sorted({*FORMATS} - {"framenet", "semeval"}))
def test_another_encoding_is_named(folder, name, encoding):
    text, _ = example(name, random.Random(0), path := folder / name)
    path.write_bytes((text + "é").encode(encoding, "replace"))
    with pytest.raises(InputError, match="not UTF-8"):
        load(name, path)


@pytest.mark.parametrize("name", sorted({*FORMATS} - {"marked", "tokens", "lines", "text"}))
def test_a_file_of_another_format_is_refused(folder, name):
    same = {"json", "jsonl"} if name.startswith("json") else {name}  # Each reads the other.
    for other in sorted({*FORMATS} - same):
        text, _ = example(other, random.Random(0), folder / other)
        example(name, random.Random(0), path := folder / name)
        path.write_text(text, "utf-8")
        with pytest.raises(InputError):
            load(name, path)


def mutated(content, draw):
    pieces = _PIECE.findall(content)
    for _ in range(draw.randint(1, 3)):
        start = draw.randrange(len(pieces) + 1)
        end = start + draw.choice([0, 1, 1, 1, 5, 10_000])
        pieces[start:end] = [draw.choice(draw.choice([NASTY, pieces or NASTY]))]
    return b"".join(pieces)


@pytest.mark.parametrize("rounds", [150, pytest.param(3000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("name", FORMATS)
def test_any_input_gives_records_or_our_own_error_in_little_memory(folder, name, rounds):
    draw, path = random.Random(rounds), folder / name
    text, _ = example(name, draw, path)
    path.write_text(text, "utf-8")
    load(name, path)  # So that what is loaded once is not counted.
    tracemalloc.start()
    try:
        for _ in range(rounds):
            path.write_bytes(mutated(text.encode(), draw))
            with suppress(InputError):
                load(name, path)
        assert tracemalloc.get_traced_memory()[1] < 50 * 2**20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("name", ["framenet", "semeval"])
def test_xml_takes_in_no_outside_entity_and_no_bomb(folder, name):
    (secret := folder / "secret").write_text("hidden")
    text, _ = example(name, random.Random(0), path := folder / name)
    declaration, rest = text.split("\n", 1)
    bomb = (
        "".join(f'<!ENTITY e{n} "{f"&e{n + 1};" * 10}">' for n in range(12)) + '<!ENTITY e12 "a">'
    )
    for entities in (f'<!ENTITY e0 SYSTEM "{secret.as_uri()}">', bomb):
        body = rest.replace("<text>", "<text>&e0;")
        path.write_text(f"{declaration}<!DOCTYPE a [{entities}]>{body}", "utf-8")
        with pytest.raises(InputError, match="entit"):
            load(name, path)

"""Each kind of document gives the prose that a reader sees, and nothing else."""

import base64
import socket
import zipfile

import pypandoc
import pytest

from semparse_models.errors import InputError
from semparse_models.formats import suffixes
from semparse_models.formats.documents import extraction
from semparse_models.formats.source import Source
from semparse_models.structures.records import MAX_TEXT_LENGTH

MARKDOWN = """\
# Storm hits port

Zoë did *not* leave, and [R&D](https://example.org/r) **re**opened.[^1]

- Boats sank
  - Nets tore
- Crews swam

| Ships | Cargo |
|---|---|
| One docked | Two did **not** dock |

[^1]: Ana said so.
"""
BLOCKS = [
    *("Storm hits port", "Zoë did not leave, and R&D reopened."),
    *("Boats sank", "Nets tore", "Crews swam", "Ships", "Cargo", "One docked", "Two did not dock"),
    "Ana said so.",
]


def text_of(path, content=None, encoding=None):
    if content is not None:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    (text,) = extraction.texts(
        Source(path, None, encoding), suffixes.format_of(path, extraction.FORMATS)
    )
    return text


def pdf(*pages, trailer=""):
    """Each page is a list of lines, as (font size, y, text)."""
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for lines in pages:
        drawn = "\n".join(f"BT /F {size} Tf 50 {y} Td ({text}) Tj ET" for size, y, text in lines)
        objects.append(
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]"
            f"/Resources<</Font<</F 3 0 R>>>>/Contents {len(objects) + 2} 0 R>>"
        )
        objects.append(f"<</Length {len(drawn)}>>\nstream\n{drawn}\nendstream")
    body, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, entry in enumerate(objects, start=1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{entry}\nendobj\n"
    size = len(objects) + 1
    end = f"trailer\n<</Size {size}/Root 1 0 R{trailer}>>\nstartxref\n{len(body)}\n%%EOF\n"
    return f"{body}xref\n0 {size}\n{table}{end}"


@pytest.mark.parametrize("name", ["a.docx", "a.odt", "a.epub", "a.html"])
def test_headings_items_and_cells_stand_apart_and_no_word_is_lost(tmp_path, name):
    path = tmp_path / name
    pypandoc.convert_text(MARKDOWN, path.suffix[1:], "gfm", outputfile=path)
    assert [block for block in text_of(path).split("\n\n") if block != "UNTITLED"] == BLOCKS


def test_markdown_loses_its_marks_front_matter_and_code(tmp_path):
    content = f"---\ntitle: Sell it\n---\n{MARKDOWN}\n```\nbuy(x)\n```\n\n<!-- Lee lied. -->"
    assert text_of(tmp_path / "a.md", content).split("\n\n") == BLOCKS


def test_a_word_file_keeps_its_title_and_abstract(tmp_path):
    content = "---\ntitle: Port shuts\nabstract: Rain fell.\n---\nKim left."
    pypandoc.convert_text(content, "docx", "markdown", outputfile=tmp_path / "a.docx")
    blocks = text_of(tmp_path / "a.docx").split("\n\n")
    assert blocks[0] == "Port shuts" and blocks[-2:] == ["Rain fell.", "Kim left."]


def test_rtf_in_a_typewriter_font_is_prose(tmp_path):
    content = r"{\rtf1\ansi{\fonttbl{\f0\fmodern Courier;}}\f0 Rain fell\par Zo\'eb left.\par}"
    assert text_of(tmp_path / "a.rtf", content).split() == ["Rain", "fell", "Zoë", "left."]


def test_a_page_gives_only_what_is_shown(tmp_path):
    page = """<html><head><title>Buy now</title><style>p { float: left }</style></head><body>
    <nav>Log in</nav><script>sell()</script><p hidden>Lee lied.</p><!-- Ana won. -->
    <div>Kim did<b>n&rsquo;t</b>
      go</div><div style="display: none">Sam hid.</div><form><p>It rained.</p></form>"""
    assert text_of(tmp_path / "a.html", page) == "Kim didn’t go\n\nIt rained."


def test_a_page_is_read_past_deep_nesting_and_large_images(tmp_path):
    image = f'<img src="data:image/png;base64,{"A" * 11_000_000}">'
    page = f"{'<font>' * 400}<p>Kim left.</p>{image}<p>Lee came.</p>"
    assert text_of(tmp_path / "a.html", page) == "Kim left.\n\nLee came."


def test_a_page_is_in_the_encoding_that_it_or_the_user_names(tmp_path):
    path, line = tmp_path / "a.htm", "<p>Zoë didn’t go.</p>".encode("cp1252")
    assert text_of(path, b'<meta charset="iso-8859-1">' + line) == "Zoë didn’t go."
    assert text_of(path, line, "cp1252") == "Zoë didn’t go."
    with pytest.raises(InputError, match="--encoding"):
        text_of(path, line)


@pytest.mark.parametrize(
    ("headers", "body"),
    [
        ("Content-Transfer-Encoding: quoted-printable", "Zo=C3=AB did n=\not go."),
        ("Content-Transfer-Encoding: quoted-printable", "Zo=C3=AB d= \r\nid n=\rot go."),
        (
            "Content-Transfer-Encoding: base64",
            base64.b64encode("Zoë did not go.".encode()).decode(),
        ),
        (
            "Content-Type: multipart/mixed; boundary=b",
            "--b\nContent-Type: text/html; charset=latin1\n"
            "Content-Transfer-Encoding: quoted-printable\n\n<p>Zo=EB did <b>not</b> go.\n"
            "--b\nContent-Disposition: attachment\n\nLee lied.\n--b--",
        ),
    ],
)
def test_an_email_gives_its_body(tmp_path, headers, body):
    message = f"Subject: Buy now\n{headers}\n\n{body}\n"
    assert text_of(tmp_path / "a.eml", message) == "Zoë did not go."


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "a.srt",
            "1\n00:00:01,000 --> 00:00:02,000\n<i>Kim did not</i>\n\n"
            "2\n00:00:02,000 --> 00:00:03,000\nleave.\n",
        ),
        (
            "a.vtt",
            "WEBVTT\n\n00:01.000 --> 00:02.000\n<v Ana>Kim did not\n\nNOTE Lee lied.\n\n"
            "closing\n00:02.000 --> 00:03.000\nKim did not\nleave.\n",
        ),
    ],
)
def test_a_sentence_of_subtitles_goes_on_in_the_next_cue(tmp_path, name, content):
    assert text_of(tmp_path / name, content) == "Kim did not\nleave."


def test_a_sentence_of_a_pdf_goes_on_past_double_spacing_and_the_end_of_a_page(tmp_path):
    first = [(14, 715, "Storm hits port"), (10, 700, "Lee said that"), (10, 678, "Kim did not")]
    content = pdf([*first, (10, 30, "1")], [(10, 750, "leave.")])
    text = text_of(tmp_path / "a.pdf", content)
    assert text == "Storm hits port\n\nLee said that\nKim did not\nleave."


def paragraphs_of_pdf(folder, *pages):
    return text_of(folder / "a.pdf", pdf(*pages)).replace("\n\n", "|").replace("\n", " ").split("|")


@pytest.mark.parametrize("margin", [30, 110])
@pytest.mark.parametrize("footer", ["{}", "- {} -", "Page {} of 12", "Report 2024, page {}"])
def test_a_pdf_loses_its_running_headers_and_page_numbers(tmp_path, margin, footer):
    bodies = ["Rain fell. The port has never", "Acme ships in it, and Lee did not", "sail.", "End."]
    pages = [
        [
            (10, 790 - margin, ["Harbour News", "acme buys ports"][index % 2]),
            (10, 400, body),
            (10, margin, footer.format(index + 9)),
        ]
        for index, body in enumerate(bodies)
    ]
    assert paragraphs_of_pdf(tmp_path, *pages) == [" ".join(bodies[:3]), "End."]


def test_a_page_number_close_to_the_body_is_left_out(tmp_path):
    pages = [(10, 200, "The port has never")], [(10, 740, "7"), (10, 725, "shut.")]
    assert paragraphs_of_pdf(tmp_path, *pages) == ["The port has never shut."]


def test_a_footnote_or_a_header_of_one_page_follows_the_sentence_that_it_interrupts(tmp_path):
    first = [(10, 200, "Rain fell all day, and the port has never"), (8, 100, "1 Ana said so.")]
    second = [(10, 770, "Harbour News"), (10, 700, "shut its gates.")]
    assert paragraphs_of_pdf(tmp_path, first, second) == [
        "Rain fell all day, and the port has never shut its gates.",
        "1 Ana said so.",
        "Harbour News",
    ]


def test_a_pdf_keeps_prose_that_only_resembles_a_running_header(tmp_path):
    lines = [("Kim sold 40 boats", "Yes.", "Go."), ("Kim sold 70 boats", "Yes.", "Go.")]
    pages = [[(10, 760, top), (10, 690, start), (10, 400, mid)] for top, start, mid in lines]
    found = " ".join(paragraphs_of_pdf(tmp_path, *pages))
    assert found == " ".join(line for page in lines for line in page)


_ENCRYPTED = f"/ID[(a)(a)]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O({'o' * 32})/U({'u' * 32})>>"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.pdf", pdf([]), "has no text; if it is a scan"),
        ("a.pdf", pdf([(10, 750, "Kim left.")], trailer=_ENCRYPTED), "is encrypted"),
        ("a.pdf", pdf([(10, 750, "Kim left.")])[:60], "may be damaged"),
        *((f"a.{suffix}", "PK", "may be damaged") for suffix in ("docx", "odt", "epub", "srt")),
        ("a.eml", "Kim left.", "not an e-mail"),
        ("a.html", "<script>go()</script>", "has no text"),
    ],
    ids=range(9),
)
def test_a_file_that_gives_no_text_says_why(tmp_path, name, content, message):
    with pytest.raises(InputError, match=f"{name}: .*{message}"):
        text_of(tmp_path / name, content)


def test_without_the_extra_the_command_that_installs_it_is_given(tmp_path, monkeypatch):
    monkeypatch.setattr(extraction, "find_spec", lambda name: None)
    extraction.check_installed(Source(tmp_path / "a.html"), "html")
    with pytest.raises(InputError, match=r"pip install 'semparse-models\[documents\]'"):
        extraction.check_installed(Source(tmp_path / "a.pdf"), "pdf")


def test_nothing_that_a_book_links_to_is_fetched(tmp_path):
    pypandoc.convert_text("Kim left.", "epub", "gfm", outputfile=tmp_path / "plain.epub")
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"http://127.0.0.1:{server.getsockname()[1]}/"
        links = f'<iframe src="{address}"></iframe><img src="{address}"/></body>'.encode()
        with (
            zipfile.ZipFile(tmp_path / "plain.epub") as plain,
            zipfile.ZipFile(tmp_path / "a.epub", "w") as book,
        ):
            for name in plain.namelist():
                book.writestr(name, plain.read(name).replace(b"</body>", links))
        assert text_of(tmp_path / "a.epub").endswith("Kim left.")
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_a_long_document_comes_in_parts_of_whole_paragraphs(tmp_path):
    paragraphs = [f"Kim left {number}. " * 99 + "Lee came." for number in range(900)]
    (path := tmp_path / "a.html").write_text("<p>".join(paragraphs))
    parts = list(extraction.texts(Source(path), "html"))
    assert len(parts) == 2 and max(map(len, parts)) <= MAX_TEXT_LENGTH
    assert "\n\n".join(parts).split("\n\n") == paragraphs

"""Tables as spreadsheets, programs and people save them, and as we write them."""

import csv
import datetime
import gzip
import io
import json
import pickle
import zipfile

import pytest
from openpyxl import Workbook, load_workbook

from predictors.files import feeds
from semparse_models.errors import InputError
from semparse_models.files import atomic_write
from semparse_models.formats.source import Source
from semparse_models.formats.tables import cells, workbook
from semparse_models.formats.tables.sheet import Sheet
from semparse_models.structures import Document, Frame, Sentence
from tests.support import save, written

CLEAN = [("7", "It broke; sadly, twice."), ("8", "Né a|b")]


def rows_in(location, format_name="csv", encoding=None, text_field="text"):
    return list(Sheet(Source.parse(location, encoding), format_name, text_field))


def texts_in(tmp_path, content, format_name="csv"):
    return [row["text"] for _, row in rows_in(save(tmp_path / "a", content), format_name)]


def save_workbook(path, **sheets):
    book = Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize(
    "content",
    [
        'id,text\n7,"It broke; sadly, twice."\n8,Né a|b',
        '\ufeffid;text\r\n7;"It broke; sadly, twice."\r\n8;Né a|b\r\n',
        "id\ttext\r7\tIt broke; sadly, twice.\r8\tNé a|b\r",
        '"id"\t"text"\n"7"\t"It broke; sadly, twice."\n"8"\t"Né a|b"\n',
        'id|text\n7|It broke; sadly, twice.\n8|"Né a|b"\n',
        "sep=^\nid^text\n7^It broke; sadly, twice.\n8^Né a|b\n",
        'Notes, May\n,\nid,text\n7,"It broke; sadly, twice."\n,\n\n8,Né a|b\n',
        'Text\nID,TEXT\n7,"It broke; sadly, twice."\n8,Né a|b\n',
        'id, text\n7, "It broke; sadly, twice."\n8, Né a|b\n',
        'id,text \n7,"It broke; sadly, twice." \n8,Né a|b \n',
        'id,text,"a\r\nb"\n7,"It broke; sadly, twice.",\n8,Né a|b,,,\n',
        'id,text\n7,"It broke; sadly, twice."\n\ufeffid,text\n8,Né a|b\n',
    ],
)
@pytest.mark.parametrize("format_name", ["csv", "tsv"])
def test_each_way_of_saving_gives_the_same_rows(tmp_path, content, format_name):
    rows = rows_in(save(tmp_path / "a", content), format_name)
    assert [(row["id"], row["text"]) for _, row in rows] == CLEAN


@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_cell_keeps_its_spaces_and_line_ends(tmp_path, delimiter):
    texts = ["  a b ", 'c \r\n\r\n"d" \ne\rf', '"g"', "h\ti"]
    stream = io.StringIO()
    csv.writer(stream, delimiter=delimiter).writerows([("n", "text"), *enumerate(texts)])
    rows = rows_in(save(tmp_path / "a", stream.getvalue()))
    assert [(line, row["text"]) for line, row in rows] == list(
        zip([2, 3, 8, 9], texts, strict=True)
    )


def test_a_single_column_has_no_delimiter(tmp_path):
    assert texts_in(tmp_path, 'text\nYes, well; no\n"a, ""b"""\n') == ["Yes, well; no", 'a, "b"']


@pytest.mark.parametrize(
    "texts",
    [
        ["No mark", '"Fine"', '"Fine" she said', "Last"],
        ['"It opens', "Between", 'It is 3"'],
        ['"It opens', "and never closes"],
    ],
)
def test_the_quotation_marks_of_a_bare_tsv_file_are_text(tmp_path, texts):
    content = "id\ttext\n" + "".join(f"1\t{text}\n" for text in texts)
    assert texts_in(tmp_path, content, "tsv") == texts


def test_a_bad_row_of_one_line_has_its_error_in_place(tmp_path):
    content = 'id,text,,\n1,"a" b,,\n2,c\n3,d,e,f,g\n4,h,x,y\n'
    found = dict(rows_in(save(tmp_path / "a", content)))
    assert "quotation mark" in str(found[2])
    assert "2 cells, and the header 4" in str(found[3]) and "5 cells" in str(found[4])
    assert found[5] == {"text": "h", "id": "4", "meta": {"id": "4", "": "x", ".4": "y"}}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'id,text\n1,a\n2,"b\n3,c\n4,d\n', "a:3: a quotation mark opens a cell"),
        (b'id,text\n1,"b\n2,c\n3,"d"\n', "a:2: a quotation mark opens a cell"),
        (b'id,text\n1,"He said "no"\nBye, Lee"\n', "a:2: a quotation mark opens a cell"),
        (b'id,text\n1,"Zo\xeb:\nBye, Lee"\n', "a:2: not UTF-8.*--encoding"),
        (b"id;kind;body\n1;text;Go\n2;text;Stop\n", "no column 'text', only 'id', 'kind', 'body'"),
        (b"\n\n", "no row of column names"),
    ],
)
def test_a_table_whose_rows_are_in_doubt_is_refused(tmp_path, content, message):
    (tmp_path / "a").write_bytes(content)
    with pytest.raises(InputError, match=message):
        rows_in(tmp_path / "a")


def test_a_workbook_gives_what_its_cells_show(tmp_path):
    day = datetime.datetime(2024, 2, 1)
    rows = [["Notes"], [], ["id", "text", "day"], [7, " a_x000D_\nb", day], [], [8.5, "c"]]
    path = save_workbook(tmp_path / "a.xlsx", Cover=[["Read me"]], Data=rows)
    assert rows_in(path, "xlsx") == [
        (4, {"text": " a\r\nb", "id": "7", "meta": {"id": "7", "day": "2024-02-01"}}),
        (6, {"text": "c", "id": "8.5", "meta": {"id": "8.5", "day": ""}}),
    ]


def test_one_of_several_sheets_must_be_named(tmp_path):
    path = save_workbook(tmp_path / "a.xlsx", May=[["text"], ["a"]], June=[["text"], ["b"]])
    with pytest.raises(InputError, match=r"'May', 'June' each have .*a\.xlsx#May"):
        rows_in(path, "xlsx")
    assert [row["text"] for _, row in rows_in(f"{path}#June", "xlsx")] == ["b"]


def test_a_damaged_or_huge_workbook_is_refused(tmp_path, monkeypatch):
    path = save_workbook(tmp_path / "a.xlsx", Data=[["text"], ["a"]])
    (tmp_path / "cut.xlsx").write_bytes(path.read_bytes()[:-100])
    with pytest.raises(InputError, match=r"not a whole \.xlsx file"):
        rows_in(tmp_path / "cut.xlsx", "xlsx")
    monkeypatch.setattr(workbook, "MAX_UNPACKED_SIZE", 1000)
    with pytest.raises(InputError, match="over the limit"):
        rows_in(path, "xlsx")


def write_cells(path, header, rows):
    with atomic_write(path) as stream:
        cells.write(header, rows, stream, "xlsx")
    return path


def test_text_in_a_workbook_stays_text(tmp_path):
    texts = ["=1+1", "#N/A", "007", " a\r\nb ", "c\x01\ud800", "_x0041_"]
    path = write_cells(tmp_path / "a.xlsx.gz", ["text", "=n"], ([text, 2] for text in texts))
    assert [row["text"] for _, row in rows_in(path, "xlsx")] == texts
    sheet = load_workbook(io.BytesIO(gzip.decompress(path.read_bytes()))).active
    assert [[cell.data_type for cell in row] for row in sheet] == [["s", "s"]] + [["s", "n"]] * 6


def test_what_excel_cannot_hold_is_not_lost_in_silence(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(workbook, "MAX_ROWS", 3)
    path = write_cells(tmp_path / "a.xlsx", ["a"], [[2**60], [{"b": 1}], ["x" * 40_000]])
    assert [[cell.value for (cell,) in sheet] for sheet in load_workbook(path)] == [
        ["a", str(2**60), '{"b": 1}'],
        ["a", "x" * 32_766 + "…"],
    ]
    assert "is cut" in caplog.text


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("😀" * 16_383 + "a", "😀" * 16_383 + "a"),
        ("😀" * 16_384, "😀" * 16_383 + "…"),
        ("a" + "😀" * 16_384, "a" + "😀" * 16_382 + "…"),
        ("a" * 32_763 + "\x01", "a" * 32_763 + "…"),
    ],
    ids=["fits", "too long", "half an emoji", "half an escape"],
)
def test_a_cell_is_measured_in_utf_16_and_cut_between_characters(tmp_path, text, kept):
    ((_, row),) = rows_in(write_cells(tmp_path / "a.xlsx", ["text"], [[text]]), "xlsx")
    assert row["text"] == kept


def test_a_workbook_with_no_rows_has_its_header(tmp_path):
    path = write_cells(tmp_path / "a.xlsx", ["text"], [])
    assert list(load_workbook(path).active.values) == [("text",)]


def copied_cell(path, format_name):
    """The cell of the column `other`, once it has gone to a worker and into a new workbook."""
    ((_, row),) = pickle.loads(pickle.dumps(rows_in(path, format_name)))
    copy = write_cells(path.with_name("copy.xlsx"), ["other"], [[row["meta"]["other"]]])
    return load_workbook(copy).active["A2"]


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (501, "00000", "00501"),
        (1234567, "00000", "1234567"),
        (5011234, "00000\\-0000", "00501-1234"),
        (42, '"No. "0000', "No. 0042"),
        (2025550143, "(###) ###-####", "(202) 555-0143"),
        (0.07, "0%", "7%"),
        (-0.1234, "0%;[Red]-0%", "-12.34%"),
        (7, '0"%"', "7"),
        (1234.567, '"$"#,##0.00', "1234.567"),
        (2.5, "00", "2.5"),
        (True, "General", "True"),
        (datetime.datetime(2021, 3, 4), "d/m/yy", "2021-03-04"),
        (datetime.datetime(2021, 3, 4, 5, 6), "m/d/yy h:mm", "2021-03-04 05:06:00"),
        (datetime.time(5, 6), "h:mm", "05:06:00"),
        (datetime.timedelta(hours=26), "[h]:mm:ss", "26:00:00"),
        ("2021-03-04", "General", "2021-03-04"),
    ],
)
def test_a_cell_is_text_in_json_and_itself_in_a_workbook(tmp_path, value, number_format, text):
    book = Workbook()
    book.active.append(["text", "other"])
    book.active.append(["a", value])
    book.active["B2"].number_format = number_format
    book.save(path := tmp_path / "a.xlsx")
    ((_, row),) = rows_in(path, "xlsx")
    assert json.loads(json.dumps(row["meta"])) == {"other": text}
    cell = copied_cell(path, "xlsx")
    assert (cell.value, cell.number_format) == (value, number_format)


@pytest.mark.parametrize("text", ["00501", "7%", "3/4/2021", "2021-02-30", "1850-03-04"])
def test_a_cell_of_csv_stays_text_in_a_workbook(tmp_path, text):
    assert copied_cell(save(tmp_path / "a", f"text,other\na,{text}"), "csv").value == text


def test_an_iso_date_in_csv_is_a_date_in_a_column_that_is_wide_enough(tmp_path):
    cell = copied_cell(save(tmp_path / "a", "text,other\na,2021-03-04"), "csv")
    assert (cell.value, cell.number_format) == (datetime.datetime(2021, 3, 4), "yyyy-mm-dd")
    assert cell.parent.column_dimensions["A"].width >= len("2021-03-04 05:06:00")


def test_a_negative_percentage_is_no_formula():
    cells.write(["a", "b"], [["-7%", "-7%+A1"]], stream := io.StringIO(), "csv")
    assert stream.getvalue().split()[1] == "-7%,'-7%+A1"


def test_an_escaped_emoji_is_one_character(tmp_path):
    path = save_workbook(tmp_path / "a.xlsx", Data=[["text"], ["Yes _xD83C__xDF89_"]])
    assert [row["text"] for _, row in rows_in(path, "xlsx")] == ["Yes 🎉"]


@pytest.mark.parametrize("state", ["hidden", "veryHidden"])
def test_a_hidden_sheet_is_read_only_if_it_is_named(tmp_path, state):
    path = save_workbook(tmp_path / "a.xlsx", Old=[["text"], ["a"]], New=[["text"], ["b"]])
    book = load_workbook(path)
    book["Old"].sheet_state = state
    book.save(path)
    assert [row["text"] for _, row in rows_in(path, "xlsx")] == ["b"]
    assert [row["text"] for _, row in rows_in(f"{path}#Old", "xlsx")] == ["a"]


def workbook_with_formula(folder, text_cell, is_calculated):
    """A2 is `text_cell`, as XML, and B2 is a formula with no value."""
    plain = save_workbook(folder / "plain.xlsx", Data=[["text", "n"], [1, "=1+1"]])
    with zipfile.ZipFile(plain) as old, zipfile.ZipFile(folder / "a.xlsx", "w") as new:
        for name in old.namelist():
            xml = old.read(name).decode().replace('<c r="A2" t="n"><v>1</v></c>', text_cell)
            new.writestr(name, xml.replace('fullCalcOnLoad="1"', "") if is_calculated else xml)
    return folder / "a.xlsx"


@pytest.mark.parametrize("value", ["", "<v/>", "<v>0</v>"])
def test_a_text_that_is_a_formula_with_no_saved_value_is_an_error(tmp_path, value):
    path = workbook_with_formula(tmp_path, f'<c r="A2"><f>C2</f>{value}</c>', False)
    ((line, error),) = rows_in(path, "xlsx")
    assert line == 2 and "a formula with no saved value (=C2)" in error.problem


@pytest.mark.parametrize(("kind", "value"), [("str", "Go"), ("str", ""), ("n", "0")])
def test_a_formula_gives_its_saved_value_or_else_itself(tmp_path, kind, value):
    path = workbook_with_formula(
        tmp_path, f'<c r="A2" t="{kind}"><f>C2</f><v>{value}</v></c>', True
    )
    assert rows_in(path, "xlsx") == [(2, {"text": value, "id": None, "meta": {"n": "=1+1"}})]


def test_the_keys_of_every_meta_become_columns():
    sentence = Sentence.from_words(["Go"], frames=(Frame((0,), "F"),))
    metas = [{"a": 1}, {"frame": [2], "a": None}, "note", None]
    documents = [Document.of(sentence, number, meta) for number, meta in enumerate(metas)]
    assert [row[:4] for row in csv.reader(io.StringIO(written(documents, "csv")))] == [
        ["\ufeffid", "meta", "a", "input_frame"],
        ["0", "", "1", ""],
        ["1", "", "", "[2]"],
        ["2", "note", "", ""],
        ["3", "", "", ""],
    ]


@pytest.mark.parametrize(
    ("content", "lines"),
    [
        ('[{"text": "a"}, "b"]', [1, 1]),
        ("\n" + json.dumps([{"text": "a"}, {"text": "b"}], indent=1), [3, 6]),
        ('{"text": "a"}\n\n{"text": "b"}\n', [1, 3]),
    ],
)
def test_a_json_file_is_an_array_or_has_an_object_a_line(tmp_path, content, lines):
    found = list(feeds.of_file(Source(save(tmp_path / "a.json", content)), "json"))
    assert found == list(zip(lines, [{"text": "a"}, {"text": "b"}], strict=True))


def test_a_broken_array_is_refused_with_its_line(tmp_path):
    path = save(tmp_path / "a.json", '\n[\n"a"\n"b"\n]')
    with pytest.raises(InputError, match=r"a\.json:4: not JSON"):
        list(feeds.of_file(Source(path), "json"))

import pytest

from semparse_models.text.segmentation import split_sentences


def texts(text, language="en"):
    return [" ".join(sentence.text.split()) for sentence in split_sentences(text, language)]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(("margin", "indent"), [("", "    "), ("", "\t"), ("  ", "      ")])
def test_an_indented_line_starts_a_sentence_after_an_abbreviation(newline, margin, indent):
    lines = [
        f"{margin}Orion has agreed to sell both of its ferries",
        f"{margin}and its dock to Tallis Marine Corp.",
        f"{indent}Tallis Marine will move them to Norfolk, Va.",
        f"{indent}Terms were not given.",
    ]
    assert texts(newline.join(lines)) == [
        "Orion has agreed to sell both of its ferries and its dock to Tallis Marine Corp.",
        "Tallis Marine will move them to Norfolk, Va.",
        "Terms were not given.",
    ]


def test_an_indented_line_starts_a_sentence_where_the_stop_is_missing():
    text = '"Nobody else would buy these old ferries at\nany price," he said\n    Orion agreed.'
    assert texts(text)[1:] == ["Orion agreed."]


def test_indents_count_in_other_languages_too():
    text = "Die Firma verkauft Boote, Netze\nund Seile usw.\n    Preise nannte sie nicht."
    assert texts(text, "de")[1:] == ["Preise nannte sie nicht."]


OPENING = "The fleet will stay in port until the dispute over the\nquotas has been settled.\n"


def test_a_full_line_of_indented_prose_goes_on():
    wrapped = "    The owners are due to meet the crews yet again\nMonday to try to agree on pay."
    assert texts(OPENING + wrapped)[1:] == [" ".join(wrapped.split())]


def test_a_heading_in_indented_prose_is_a_sentence():
    text = f"{OPENING}    The crews agree.\nWhat Comes Next\nThe owners will meet on Monday."
    assert texts(text)[2:] == ["What Comes Next", "The owners will meet on Monday."]


def test_the_rows_of_a_table_in_indented_prose_stay_apart():
    rows = [
        "Cod          1,200    1,350    1,410    1,275",
        "Ling           310      295      340      360",
    ]
    text = "\n".join([f"{OPENING}    The quotas are these.", *rows])
    assert texts(text)[2:] == [" ".join(row.split()) for row in rows]


def test_a_hanging_indent_starts_no_sentence():
    items = ["Send the nets to Dr.\n    Voss, who will mend\n    them.", "Pay the crew."]
    assert texts(OPENING + "\n".join(items))[1:] == [" ".join(item.split()) for item in items]


def test_a_hanging_indent_starts_no_sentence_though_no_line_of_it_is_in_lower_case():
    items = ["Send all the torn nets and the ropes to Dr.\n    Voss in Hull.", "Pay the crew."]
    assert texts(OPENING + "\n".join(items))[1:] == [" ".join(item.split()) for item in items]


def test_a_command_goes_on_after_a_backslash():
    text = "convert nets.txt --to table \\\n    --output nets.csv\nsort nets.csv"
    assert "table \\ --output" in texts(text)[0]


def test_an_indent_does_not_part_an_abbreviation_from_its_number():
    item = "Mend all the torn nets that are shown in Fig.\n    3 and in Table 2."
    assert texts(OPENING + item)[1:] == [" ".join(item.split())]

import pytest

from semparse_models.text.quotations import find_quotations
from semparse_models.text.segmentation import sentence_over, split_sentences


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", []),
        ('"Go," she said, "now."', ['" Go , "', '" now . "']),
        ("He said: “Go. Run.” Then he left.", ["“ Go . Run . ”"]),
        ("\"She said 'no' to me,\" he said.", ["\" She said ' no ' to me , \""]),
        ("'I saw the two tall boys' room,' he said.", ["' I saw the two tall boys ' room , '"]),
        ("The boys' room and the girls' room.", []),
        ('"One.\n\n"Two."', ['" One .', '" Two . "']),
        ('A 5" nail. "Never closed.', []),
        ("``Go,'' he said.", ["`` Go , ''"]),
    ],
)
def test_quotations(text, expected):
    sentences = split_sentences(text)
    words = [word for sentence in sentences for word in sentence.words]
    found = [" ".join(words[first : last + 1]) for first, last in find_quotations(sentences)]
    assert found == expected


def test_two_backticks_open_a_quotation_as_two_tokens_too():
    sentence = sentence_over("``Go''", [(0, 1), (1, 2), (2, 4), (4, 6)])
    assert find_quotations([sentence]) == [(0, 3)]

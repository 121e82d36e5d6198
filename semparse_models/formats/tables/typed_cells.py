"""A table's numbers and dates as text, which become numbers and dates again in a workbook."""

import datetime
import re
from contextlib import suppress
from typing import Any

#: Excel keeps this many significant digits.
MAX_DIGITS = 15

#: A piece of one of Excel's number formats: a colour or condition, a quoted or escaped literal,
#: padding, or any one character.
_FORMAT_PIECE = re.compile(r'\[[^\]]*\]|"[^"]*"|[\\_*].|.')
#: Digits with the literals around them, as in `00000`, `000-00-0000` or `"No. "0000`.
_CODE_PIECE = re.compile(r'[-0#() +]|"[^"]*"|\\.')
#: Excel's calendar is wrong before March 1900, so the years start after that.
_ISO_DATE = re.compile(r"(19(?!00)|[2-9]\d)\d\d-\d\d-\d\d( \d\d:\d\d:\d\d)?", re.ASCII)


class TypedText(str):
    """The text of a cell that is a number, a truth value, a date or a time.

    Every format but xlsx writes the text. A workbook gets `value`, shown in `number_format`.
    """

    value: Any
    number_format: str


def _digits(number: float) -> str:
    """A fraction is rounded as in Excel, where 0.1 + 0.2 is 0.3."""
    return str(number) if isinstance(number, int) else f"{number:.{MAX_DIGITS}g}"


def _as_code(number: int, pieces: list[str]) -> str:
    """Fills the format's places for digits from the right. The first takes all that are left."""
    places = [index for index, piece in enumerate(pieces) if piece in "0#"]
    shown = [piece.strip('"') if piece[0] == '"' else piece[-1] for piece in pieces]
    digits = str(number)
    for place in reversed(places):
        count = len(digits) if place == places[0] else 1
        shown[place] = digits[-count:] or ("0" if pieces[place] == "0" else "")
        digits = digits[:-count]
    return "".join(shown).strip()


def _number_text(number: float, number_format: str) -> str:
    """Percentages and codes look as they do in Excel. No format rounds, or adds a currency."""
    pieces = _FORMAT_PIECE.findall(number_format.partition(";")[0])
    if "%" in pieces:
        return f"{_digits(number * 100)}%"
    is_code = all(map(_CODE_PIECE.fullmatch, pieces)) and sum(piece in "0#" for piece in pieces) > 1
    if is_code and number >= 0 and number % 1 == 0:
        return _as_code(int(number), pieces)
    return _digits(number)


def _text(value: Any, number_format: str) -> str:
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return str(value.date())  # Excel keeps a date as its midnight.
    if isinstance(value, datetime.timedelta) and value.days > 0:
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    return _number_text(value, number_format) if is_number else str(value)


def typed(value: Any, number_format: str, text: str | None = None) -> TypedText:
    cell = TypedText(text or _text(value, number_format))
    cell.value, cell.number_format = value, number_format
    return cell


def with_date_type(text: str) -> str:
    """A cell of CSV is a date if it is in ISO 8601, which can be read in only one way."""
    if match := _ISO_DATE.fullmatch(text):
        with suppress(ValueError):
            number_format = "yyyy-mm-dd hh:mm:ss" if match[2] else "yyyy-mm-dd"
            return typed(datetime.datetime.fromisoformat(text), number_format, text)
    return text

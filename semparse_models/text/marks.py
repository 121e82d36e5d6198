"""The marks that come in pairs: quotation marks and brackets."""

#: Straight quotation marks are in neither set, as they serve at both ends.
OPENING_QUOTES = {"“", "‘", "``", "`", "«", "「", "『"}
CLOSING_QUOTES = {"”", "’", "''", "»", "」", "』"}
OPENING_BRACKETS = {"(", "[", "{"}
CLOSING_BRACKETS = {")", "]", "}"}

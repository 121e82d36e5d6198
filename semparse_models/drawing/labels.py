"""What the fixed labels of PropBank, DM and the Penn Treebank mean, in plain words."""

from semparse_models.structures.rolesets import numbered_role

_PROPBANK_ROLES = {
    "ARG0": "usually the one who acts",
    "ARG1": "usually what is acted on",
    "ARG2": "often a receiver, a tool or a quality",
    "ARG3": "often a starting point or someone who benefits",
    "ARG4": "often an end point",
    "ARG5": "a further participant",
    "ARGA": "the one who makes another act",
    "ARGM-ADJ": "a description of the event",
    "ARGM-ADV": "a circumstance or a comment",
    "ARGM-CAU": "the cause",
    "ARGM-COM": "with whom",
    "ARGM-CXN": "part of a set pattern, such as a comparison",
    "ARGM-DIR": "in which direction",
    "ARGM-DIS": "a link to what was said before",
    "ARGM-DSP": "quoted speech",
    "ARGM-EXT": "by how much",
    "ARGM-GOL": "to or for whom, or to where",
    "ARGM-LOC": "where",
    "ARGM-LVB": "a verb that only supports the noun, as in “take a walk”",
    "ARGM-MNR": "how",
    "ARGM-MOD": "a modal verb, such as “may” or “will”",
    "ARGM-NEG": "a negation",
    "ARGM-PNC": "for what purpose",
    "ARGM-PRD": "the state of a participant",
    "ARGM-PRP": "for what purpose",
    "ARGM-PRR": "the noun that names the event, as in “take a walk”",
    "ARGM-REC": "a word such as “themselves” or “each other”",
    "ARGM-TMP": "when, how long or how often",
}

_ARCS = {
    "ARG1": "to the first participant: who acts, or what is described",
    "ARG2": "to the second participant: the object of a verb or a preposition",
    "ARG3": "to the third participant, such as a receiver",
    "ARG4": "to the fourth participant",
    "BV": "from a word such as “the” or “every” to its noun",
    "appos": "between two names for one thing",
    "comp": "from a word such as “more” to the quality that is compared",
    "comp_enough": "from “enough” to the quality that it measures",
    "comp_less": "from “less” to the quality that is compared",
    "comp_so": "from “so” to the quality that it measures",
    "comp_too": "from “too” to the quality that it measures",
    "compound": "from a part of a name or a compound to its main word",
    "conj": "between the items of a list",
    "discourse": "between a remark, such as a greeting, and its sentence",
    "instrument": "between an action and its means",
    "loc": "from a time or a place to what it locates",
    "manner": "between an action and how it is done",
    "measure": "from an amount to what it measures",
    "mwe": "between the words of a fixed expression",
    "neg": "from a negation to what it denies",
    "of": "between a thing and what it is of",
    "parenthetical": "between an aside and what it comments on",
    "part": "between a part and its whole",
    "plus": "between numbers that are added, as in “twenty two”",
    "poss": "from an owner to what is owned",
    "subord": "between a clause and one that depends on it",
    "temp": "between an event and its time",
    "than": "to what something is compared with",
    "times": "between numbers that are multiplied, as in “two million”",
}

_PHRASES = {
    "ADJP": "adjective phrase",
    "ADVP": "adverb phrase",
    "CAPTION": "caption",
    "CIT": "citation",
    "CONJP": "conjunction of several words",
    "EDITED": "words that the writer broke off or corrected",
    "FRAG": "fragment",
    "HEADING": "heading",
    "INTJ": "interjection",
    "LST": "marker of a list's item",
    "NAC": "modifier that is no full phrase",
    "NML": "group of words before a noun",
    "NP": "noun phrase",
    "NX": "core of a complex noun phrase",
    "PP": "prepositional phrase",
    "PRN": "aside",
    "PRT": "particle of a verb",
    "QP": "quantity",
    "RRC": "shortened relative clause",
    "S": "clause",
    "SBAR": "subordinate clause",
    "SBARQ": "question with a word such as “who”",
    "SINV": "clause with its verb before its subject",
    "SQ": "yes-or-no question, or the body of another",
    "TITLE": "title",
    "UCP": "list of unlike phrases",
    "VP": "verb phrase",
    "WHADJP": "phrase such as “how big”",
    "WHADVP": "phrase such as “when” or “why”",
    "WHNP": "phrase such as “who” or “which ship”",
    "WHPP": "phrase such as “in which”",
    "X": "phrase of no known kind",
}

_PARTS_OF_SPEECH = {
    "ADD": "web or email address",
    "AFX": "prefix or suffix",
    "CC": "conjunction such as “and”",
    "CD": "number",
    "DT": "determiner, such as “the”",
    "EX": "“there”, as in “there is”",
    "FW": "foreign word",
    "GW": "piece of a broken word",
    "HYPH": "hyphen",
    "IN": "preposition, or a word such as “if”",
    "JJ": "adjective",
    "JJR": "comparative adjective",
    "JJS": "superlative adjective",
    "LS": "number or letter of a list's item",
    "MD": "modal verb",
    "NFP": "other punctuation",
    "NN": "noun",
    "NNP": "name",
    "NNPS": "plural name",
    "NNS": "plural noun",
    "PDT": "word before a determiner, such as “all”",
    "POS": "possessive ending",
    "PRP": "pronoun",
    "PRP$": "possessive pronoun",
    "RB": "adverb",
    "RBR": "comparative adverb",
    "RBS": "superlative adverb",
    "RP": "particle, as in “pick up”",
    "SYM": "symbol",
    "TO": "“to”",
    "UH": "interjection",
    "VB": "verb, plain form",
    "VBD": "verb, past tense",
    "VBG": "verb, -ing form",
    "VBN": "verb, past participle",
    "VBP": "verb, present tense",
    "VBZ": "verb, present tense with -s",
    "WDT": "“which” or “that”",
    "WP": "“who” or “what”",
    "WP$": "“whose”",
    "WRB": "“when”, “where”, “why” or “how”",
    "XX": "unclear word",
    ".": "end of a sentence",
    ",": "comma",
    ":": "colon, semicolon or dash",
    "``": "opening quotation mark",
    "''": "closing quotation mark",
    "-LRB-": "opening bracket",
    "-RRB-": "closing bracket",
    "$": "currency sign",
    "#": "number or pound sign",
}


def of_propbank_role(label: str, description: str | None = None) -> str | None:
    """`description` is what the roleset says of a numbered role, if that is known."""
    plain_label = label.removeprefix("C-").removeprefix("R-")
    meaning = description or _PROPBANK_ROLES.get(numbered_role(label) or plain_label)
    if meaning and label.startswith("C-"):
        return f"{meaning} (continued)"
    if meaning and label.startswith("R-"):
        return f"{meaning} (a word that refers back to it)"
    return meaning


def of_arc(label: str) -> str | None:
    """DM spells a conjunction inside its label, as in `_as+well+as_c`."""
    if label.startswith("_") and label.endswith("_c"):
        return f"between two things joined by “{label[1:-2].replace('+', ' ')}”"
    return _ARCS.get(label)


def of_tree_node(label: str) -> str | None:
    return _PHRASES.get(label) or _PARTS_OF_SPEECH.get(label)

"""The base forms that an English word may have in each part of speech.

simplemma gives a word one lemma, whatever its use: `left` stays `left`, and `lives` is `live`.
"""

import re

# A base form, and then its irregular forms that are words in their own right or have two bases.
_IRREGULAR = {
    "v": """bear bore born borne, bend bent, bind bound, bite bit, break broke, burn burnt,
        cleave cleft, deal dealt, dive dove, drink drunk, feed fed, feel felt, go gone,
        grind ground, hang hung, hide hid hidden, hold held, lay laid, lead led, lean leant,
        leave left, lend lent, lie lay lain, lose lost, mean meant, pay paid, rend rent, ring rung,
        rise rose, see saw, shoot shot, shrink shrunk, sink sunk sunken, slay slew,
        smell smelt, spell spelt, spend spent, spill spilt, spit spat, strike struck stricken,
        swell swollen, think thought, win won, wind wound""",
    "n": """axis axes, basis bases, calf calves, half halves, knife knives, leaf leaves, life lives,
        person people, shelf shelves, thief thieves, wolf wolves""",
    "a": "bad worse worst, far farther further farthest furthest, good better best",
    "adv": "badly worse worst, well better best",
}
INFLECTED_PARTS = tuple(_IRREGULAR)
_BASES = {
    (form, part): entry.split()[0]
    for part, entries in _IRREGULAR.items()
    for entry in entries.split(",")
    for form in entry.split()[1:]
}
_ENDINGS = {"v": "ing|ed|e?s", "n": "e?s", "a": "er|est"}
_INFLECTED = {part: re.compile(f"(.{{3,}}?)({endings})") for part, endings in _ENDINGS.items()}


def irregular_base(word: str, part: str) -> str | None:
    """`word` is in lower case, and `part` is one of FrameNet's suffixes, such as `v`."""
    return _BASES.get((word, part))


def possible_bases(word: str, part: str) -> set[str]:
    """Every base form that the spelling rules allow for the word in this part of speech.

    Most of these are not words at all, so only a lexicon can choose among them.
    """
    bases = {base} if (base := irregular_base(word, part)) else set()
    if part in _INFLECTED and (match := _INFLECTED[part].fullmatch(word)):
        stem, ending = match.groups()
        if ending != "s":
            bases.add(stem + "e")
        if ending != "s" and stem[-1] == stem[-2]:
            bases.add(stem[:-1])
        bases.add(stem[:-1] + "y" if stem[-1] == "i" and ending != "ing" else stem)
    return bases

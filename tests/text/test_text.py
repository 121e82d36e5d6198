from unicodedata import normalize

import numpy as np
import pytest
import spacy

from semparse_models.errors import InputError
from semparse_models.structures import Sentence
from semparse_models.text.lexicon import Lexicon, name_unit
from semparse_models.text.segmentation import split_sentences
from semparse_models.text.tokens import fingerprint
from semparse_models.text.vectors import read_vectors
from semparse_models.text.words import lemmatize, possible_lemmas
from tests.support import save


@pytest.mark.parametrize(
    ("word", "unit"),
    [
        ("Sold", "sell.v"),
        ("left", "leave.v"),
        ("felt", "feel.v"),
        ("won", "win.v"),
        ("thought", "think.v"),
        ("lay", "lie.v"),
        ("building", "build.v"),
        ("setting", "set.v"),
        ("living", "live.v"),
        ("means", "mean.v"),
        ("lives", "life.n"),
        ("worse", "bad.a"),
        ("can", "can [container].n"),
        ("well-known", "well known.a"),
    ],
)
def test_a_form_finds_its_lexical_unit(word, unit):
    assert Lexicon([unit]).units(Sentence.from_words([word]), [0]) == [unit]


def test_a_verbs_form_finds_no_noun():
    assert Lexicon(["leave.n"]).targets(Sentence.from_words(["left"])) == []


def test_tags_choose_among_homographs():
    lexicon = Lexicon(["leave.v", "left.n"])
    verb, noun, untagged = (Sentence.from_words(["left"], tags=(t,)) for t in ("VBD", "NN", None))
    assert lexicon.units(verb, [0]) == [name_unit(verb, [0])] == ["leave.v"]
    assert lexicon.units(noun, [0]) == [name_unit(noun, [0])] == ["left.n"]
    assert lexicon.units(untagged, [0]) == ["leave.v", "left.n"]
    assert (lemmatize("left", "VBD"), lemmatize("left", "JJ")) == ("leave", "left")


def test_units_of_several_words():
    sentence = Sentence.from_words(["They", "gave", "up", "and", "gave"])
    assert Lexicon(["give up.v", "give.v"]).targets(sentence) == [(1,), (1, 2), (4,)]


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Lee paid $3.50 in the U.S. today.", "Then she left!"],
        ['"Why?" she asked.', '"Because."', "He went."],
        ["One line\ngoes on.", "(Aside.)", "End"],
    ],
)
def test_sentence_splitting(sentences):
    assert [sentence.text for sentence in split_sentences(" ".join(sentences))] == sentences


def test_copies_of_a_sentence_share_a_fingerprint():
    assert fingerprint("``He did n't -LRB- go -RRB- . ''") == fingerprint("“he didn’t (go)”")
    assert fingerprint("He went") != fingerprint("She went")


@pytest.mark.parametrize("header", ["", "3 2\n"])
def test_glove_and_word2vec_files(tmp_path, header):
    path = save(tmp_path / "v.txt", f"{header}the 1 2\nrare 3 4\nboat 5 6 \n")
    vectors = read_vectors(path, {"boat"}, first=1)
    assert {word: list(vector) for word, vector in vectors.items()} == {
        "the": [1, 2],
        "boat": [5, 6],
    }


def test_vectors_come_from_a_spacy_pipeline_too(tmp_path):
    pipeline = spacy.blank("en")
    for word, vector in {"the": [1, 2], "ship": [3, 4], "boat": [5, 6]}.items():
        pipeline.vocab.set_vector(word, np.array(vector, np.float32))
    pipeline.to_disk(tmp_path / "pipeline")
    vectors = read_vectors(tmp_path / "pipeline", {"boat"}, first=1)
    assert {word: list(vector) for word, vector in vectors.items()} == {
        "the": [1, 2],
        "boat": [5, 6],
    }
    with pytest.raises(InputError, match="must be a spaCy pipeline's"):
        read_vectors(tmp_path, {"boat"}, first=1)


def test_a_short_vector_is_named_by_its_line(tmp_path):
    with pytest.raises(InputError, match=r"v\.txt:2: expected a word and 2 numbers"):
        read_vectors(save(tmp_path / "v.txt", "the 1 2\nboat 5\n"), {"boat"}, first=1)


@pytest.mark.parametrize(
    ("text", "targets"),
    [
        ("She picked the heavy parcel up", [(1, 5)]),
        ("She picked a b c d e f g up", []),
        ("up she picked", []),
        ("pick - up", [(0, 1, 2)]),
        ("it came to a sudden end", [(1, 2, 3, 5)]),
        ("it came slowly to a sudden end", []),
    ],
)
def test_a_unit_may_have_one_gap(text, targets):
    lexicon = Lexicon(["pick up.v", "come to a end.v"])
    assert list(lexicon.matches(text.split(), separated=True)) == targets


@pytest.mark.parametrize(
    ("language", "text", "words"),
    [
        (
            "en",
            "“We can’t (yet) wed,” Kim's ex-boss said.",
            "“ We ca n’t ( yet ) wed , ” Kim 's ex-boss said .",
        ),
        ("en", "Re-elected, she co-wrote e-mails", "Re-elected , she co-wrote e-mails"),
        ("en", "a well-known non-stop-over", "a well - known non-stop - over"),
        ("en", "over-the-counter score-sheets", "over - the - counter score - sheets"),
        ("en", "co\u2011wrote, fine\u2010tuned", "co\u2011wrote , fine \u2010 tuned"),
        ("en", "pre- and post-war", "pre - and post-war"),
        ("en", "-Broke at -5, graded A-", "- Broke at -5 , graded A-"),
        ("en", "It worked- then Kim said--", "It worked - then Kim said --"),
        ("en", "I didn’t—couldn’t—go", "I did n’t — could n’t — go"),
        ("en", "It's...it's bad;can't/won't", "It 's ... it 's bad ; ca n't / wo n't"),
        ("en", "“Stop”—he -LRB- Kim -RRB- said", "“ Stop ” — he -LRB- Kim -RRB- said"),
        ("en", "I'M SURE IT DIDN’T, CANNOT, WONT", "I 'M SURE IT DID N’T , CAN NOT , WO NT"),
        ("en", "NO, IT DOESN'T.", "NO , IT DOES N'T ."),
        ("en", "IM ME YOUR ID", "IM ME YOUR ID"),
        ("en", "It did'nt and CA'NT", "It did 'nt and CA 'NT"),
        ("en", "•It failed(see photo)and", "• It failed ( see photo ) and"),
        ("en", 'He said,"I left', 'He said , " I left'),
        ("de", "Ein- und Ausgang", "Ein- und Ausgang"),
        ("de", "Er kauft z.B. E-Bikes.", "Er kauft z.B. E-Bikes ."),
    ],
)
def test_tokens_follow_the_corpora(language, text, words):
    assert [own.words for own in split_sentences(text, language)] == [tuple(words.split())]


@pytest.mark.parametrize(
    ("word", "lemma", "units"),
    [
        ("co-wrote", "co-write", ["write.v"]),
        ("Re-opened", "re-open", ["open.v", "reopen.v"]),
        ("re\u2011opened", "re-open", ["open.v", "reopen.v"]),
        ("re-leased", "re-lease", ["lease.v"]),
    ],
)
def test_a_prefixed_word_may_lose_its_hyphen_unless_that_makes_another_word(word, lemma, units):
    lexicon = Lexicon(["write.v", "open.v", "reopen.v", "lease.v", "release.v", "released.a"])
    assert lemmatize(word, "VBD") == lemma
    assert lexicon.matches([word]) == {(0,): units}
    assert (lemma.replace("-", "") in possible_lemmas(word, "en")) == (word != "re-leased")
    assert "released" not in possible_lemmas(word, "en")


def test_a_misplaced_apostrophe_is_read_in_its_place():
    assert lemmatize("'nt") == lemmatize("n't") == "not"


def test_a_language_has_its_own_lemmas():
    assert Lexicon(["kaufen.v"], "de").targets(Sentence.from_words(["gekauft"])) == [(0,)]
    assert lemmatize("cats", None, "xx") == "cats"
    with pytest.raises(InputError, match="no tokenizer for the language 'german'"):
        split_sentences("Ja.", "german")


def test_a_unit_named_after_its_words_matches_them():
    sentence = Sentence.from_words(["amazon.com"])
    assert Lexicon([name_unit(sentence, [0])]).targets(sentence) == [(0,)]


def test_a_language_without_spaces_is_cut_however_long_its_run():
    assert [own.words for own in split_sentences("他买了书。" * 30, "zh")] == [
        tuple("他买了书。")
    ] * 30


def test_decomposed_accents_change_no_token():
    text = 'We met at the café. "Zoë\'s résumé," said É. Brontë-Ødegård (한국어), touché!'
    clean, saved = (split_sentences(normalize(form, text)) for form in ("NFC", "NFD"))
    assert [[normalize("NFC", word) for word in own.words] for own in saved] == [
        list(own.words) for own in clean
    ]

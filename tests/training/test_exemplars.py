from dataset_readers.exemplars import cropped, sample_per_sense
from dataset_readers.readers import FrameNetReader
from semparse_models.data.sentence_field import sentence_of
from semparse_models.structures import Argument, Document, Frame, Sentence
from tests.support import SAMPLE


def test_each_sense_keeps_an_evenly_spaced_few():
    senses = [("sell.v", "Commerce_sell")] * 9 + [("sell.v", "Betrayal")] * 2
    documents = [
        Document.of(Sentence.from_words(["sold"], frames=(Frame((0,), name, unit),)), place)
        for place, (unit, name) in enumerate(senses)
    ]
    assert [document.id for document in sample_per_sense(documents, 3)] == [1, 4, 7, 9, 10]


def test_a_cropped_exemplar_keeps_its_annotation_and_an_uneven_margin():
    frame = Frame((9,), "Giving", "give.v", (Argument("Donor", 7, 9), Argument("Theme", 10, 12)))
    margins = set()
    for seed in range(40):
        words = [*map(str, range(19)), f"end{seed}"]
        short = cropped(Sentence.from_words(words, frames=(frame,)), 3)
        (own,) = short.frames
        assert short.words[own.target[0]] == "9" and short.partial
        assert [short.words[i:j] for _, i, j in own.arguments] == [("7", "8"), ("10", "11")]
        assert short.text[slice(*short.characters(0, len(short)))] == " ".join(short.words)
        margins |= {7 - int(short.words[0]), int(short.words[-1]) - 11}
    assert margins == {1, 2, 3}


def test_the_reader_balances_and_crops():
    whole, few = (
        list(map(sentence_of, reader.read(f"{SAMPLE}/framenet#exemplars")))
        for reader in (FrameNetReader(), FrameNetReader(per_unit=1, margin=1))
    )
    assert sorted(s.frames[0].lexical_unit for s in few) == sorted(
        {s.frames[0].lexical_unit for s in whole}
    )

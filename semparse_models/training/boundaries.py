"""Learns text/boundaries.json, the model of English sentence boundaries.

    python -m semparse_models.training.boundaries train.prose.jsonl train.gold_conll

Each line of the first file is a paragraph of web text, as `{"sentences": [...]}`. The second gives
the words' tags. The paragraphs have no line breaks, so they are laid out here as people do it.
"""

import argparse
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from pathlib import Path
from random import Random
from typing import NamedTuple

from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from semparse_models.files import read_lines
from semparse_models.formats.codecs import read_documents
from semparse_models.formats.source import Source
from semparse_models.structures import Sentence
from semparse_models.text.boundaries import MODEL_FILE, BoundaryModel
from semparse_models.text.boundary_features import Gaps, may_end_sentence
from semparse_models.text.layout import STOP, lines_of, runs_of
from semparse_models.text.tokenizer import token_spans
from semparse_models.text.words import ENGLISH, normalize

_CREDIT = (
    "Learned from the training split of the English Web Treebank, as published in UD English-EWT "
    "(Stanford University) and the PropBank release (University of Colorado), both CC BY-SA 4.0. "
    "The texts remain their authors'. This file is under CC BY-SA 4.0."
)

_MIN_WORD_COUNT = 3
_MIN_FEATURE_COUNT = 2
#: The inverse strengths of the ℓ2 penalty. With 1 at line breaks, wire stories are cut more often.
_C_AT_SPACES, _C_AT_LINE_BREAKS = 1, 3
#: Smaller weights are left out of the file.
_MIN_WEIGHT = 0.1
#: How many times each paragraph is laid out on lines.
_LAYOUTS = 3
#: How often each layout is chosen.
_LAYOUT_WEIGHTS = {
    "prose": 6,
    "ragged": 2,
    "headed": 2,
    "wire": 2,
    "list": 3,
    "headlines": 2,
    "phrases": 1,
}


class Passage(NamedTuple):
    """Sentences, and a text that has them with one space or line break between each two."""

    sentences: Sequence[str]
    text: str

    @property
    def starts(self) -> set[int]:
        """The offsets at which the sentences after the first start."""
        return set(accumulate(len(sentence) + 1 for sentence in self.sentences[:-1]))


def read_paragraphs(path: Path) -> list[list[str]]:
    return [json.loads(line)["sentences"] for _, line in read_lines(path)]


def on_one_line(sentences: Sequence[str]) -> Passage:
    return Passage(sentences, " ".join(sentences))


def one_a_line(sentences: Sequence[str]) -> Passage:
    return Passage(sentences, "\n".join(sentences))


def without_stops(sentences: Sequence[str]) -> list[str]:
    return [sentence.rstrip(". ") or sentence for sentence in sentences]


def wrapped(
    sentences: Sequence[str], width: int, slack: float, random: Random, indent: int = 0
) -> Passage:
    """Each line has room for `width` characters, less a random share of up to `slack`.

    A sentence with no stop, such as a heading or a greeting, ends its line. The first line has
    `indent` characters less.
    """
    text, room = "", 0.0
    for number, sentence in enumerate(sentences):
        if number and not STOP.search(normalize(sentences[number - 1])):
            room = 0
        for word in sentence.split(" "):
            fits = len(word) + 1 <= room
            room = room - 1 if fits else width * (1 - slack * random.random())
            room -= len(word) + (0 if text else indent)
            text += (" " if fits else "\n") + word
    return Passage(sentences, text[1:])


def _as_wire_story(headline: str, sentences: Sequence[str], width: int, random: Random) -> Passage:
    """A headline in capitals, and prose whose first line is short, as it has lost its dateline."""
    top = wrapped([headline.upper()], width, 0, random)
    story = wrapped(sentences, width, 0, random, indent=random.randint(0, width * 2 // 3))
    return Passage([*top.sentences, *sentences], f"{top.text}\n{story.text}")


def _laid_out(sentences: Sequence[str], headings: Sequence[str], random: Random) -> Passage:
    """The sentences as wrapped prose, under headings or not, or as a list; or else short items."""
    width = random.randint(30, 100)
    match random.choices(list(_LAYOUT_WEIGHTS), list(_LAYOUT_WEIGHTS.values()))[0]:
        case "prose":
            return wrapped(sentences, width, random.choice([0, 0.15]), random)
        case "ragged":
            return wrapped(sentences, width, 0.7, random)
        case "headed":
            top = random.sample(headings, random.randint(1, 2))
            top = [heading.title() if random.random() < 0.4 else heading for heading in top]
            return wrapped([*top, *sentences], random.choice([width, 1000]), 0, random)
        case "wire":
            prose = [sentence for sentence in sentences if STOP.search(normalize(sentence))]
            return _as_wire_story(random.choice(headings), prose or sentences, width, random)
        case "list":
            items = without_stops(sentences) if random.random() < 0.6 else sentences
        case "headlines":
            items = random.sample(headings, random.randint(2, 8))
        case _:
            chosen = random.sample(headings, random.randint(3, 8))
            items = [" ".join(heading.split()[-random.randint(1, 2) :]) for heading in chosen]
    return one_a_line([item.lower() for item in items] if random.random() < 0.15 else items)


def _on_lines(paragraphs: Sequence[Sequence[str]]) -> Iterator[Passage]:
    random = Random(0)
    sentences = without_stops([sentence for paragraph in paragraphs for sentence in paragraph])
    headings = [sentence for sentence in sentences if re.fullmatch(r"[A-Z].{5,60}\w", sentence)]
    for paragraph in list(paragraphs) * _LAYOUTS:
        while paragraph:
            size = random.randint(1, 8)
            yield _laid_out(paragraph[:size], headings, random)
            paragraph = paragraph[size:]


def _commonest_tags(sentences: Iterable[Sentence]) -> dict[str, str]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for sentence in sentences:
        for word, tag in zip(sentence.words, sentence.tags or (), strict=True):
            counts[normalize(word).lower()][str(tag)] += 1
    return {
        word: tags.most_common(1)[0][0]
        for word, tags in sorted(counts.items())
        if tags.total() >= _MIN_WORD_COUNT and word.isalpha()
    }


def _examples(
    passages: Iterable[Passage], tags: Mapping[str, str], at_line_breaks: bool
) -> Iterator[tuple[list[str], bool]]:
    for passage in passages:
        runs = list(runs_of(passage.text, list(token_spans(passage.text, ENGLISH))))
        gaps = Gaps(runs, lines_of(passage.text, runs), tags)
        starts, sentence_start = passage.starts, 0
        for index, run in enumerate(runs[1:], 1):
            if run.starts_line if at_line_breaks else may_end_sentence(runs[index - 1], run):
                yield gaps.features(index, sentence_start), run.start in starts
            if run.start in starts:
                sentence_start = index


def _fit(examples: Iterable[tuple[list[str], bool]], inverse_penalty: float) -> dict[str, float]:
    features, labels = zip(*examples, strict=True)
    vectorizer = CountVectorizer(analyzer=list, min_df=_MIN_FEATURE_COUNT)
    classifier = LogisticRegression(
        C=inverse_penalty, solver="liblinear", fit_intercept=False, random_state=0
    )
    classifier.fit(vectorizer.fit_transform(features), labels)
    weights = zip(vectorizer.get_feature_names_out(), classifier.coef_[0].tolist(), strict=True)
    return {name: round(weight, 2) for name, weight in weights if abs(weight) >= _MIN_WEIGHT}


def learn(paragraphs: Sequence[Sequence[str]], tagged: Iterable[Sentence]) -> BoundaryModel:
    tags = _commonest_tags(tagged)
    spaces = _examples(map(on_one_line, paragraphs), tags, at_line_breaks=False)
    line_breaks = _examples(_on_lines(paragraphs), tags, at_line_breaks=True)
    weights = _fit(spaces, _C_AT_SPACES), _fit(line_breaks, _C_AT_LINE_BREAKS)
    return BoundaryModel(_CREDIT, tags, *weights)


def main() -> None:
    parser = argparse.ArgumentParser(description="Learns the model of English sentence boundaries.")
    parser.add_argument("paragraphs", type=Path, help="JSON Lines, each with `sentences`")
    parser.add_argument("tagged", help="a corpus in the format propbank")
    parser.add_argument("--output", type=Path, default=MODEL_FILE)
    args = parser.parse_args()
    documents = read_documents(Source.parse(args.tagged), "propbank")
    tagged = (sentence for document in documents for sentence in document.sentences)
    model = learn(read_paragraphs(args.paragraphs), tagged)
    args.output.write_text(json.dumps(model._asdict(), indent=0) + "\n", "utf-8")


if __name__ == "__main__":
    main()

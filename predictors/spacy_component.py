"""The spaCy component `semparse`. spaCy imports this for every pipeline, so it starts light."""

from collections.abc import Iterable, Iterator
from typing import Any

from more_itertools import chunked, sliced
from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup

from predictors.loading import open_predictor
from semparse_models.archives.names import SHIPPED
from semparse_models.structures import Document, Sentence
from semparse_models.structures.records import MAX_SENTENCE_LENGTH
from semparse_models.text.segmentation import group_tokens, sentence_over


def _document(doc: Doc) -> Document:
    """In spaCy's own tokens, and in its sentences if it has any."""
    text = doc.text
    spans = [
        [(token.idx, token.idx + len(token)) for token in part if not token.is_space]
        for part in (doc.sents if doc.has_annotation("SENT_START") else [doc])
    ]
    if doc.has_annotation("SENT_START"):
        groups = [piece for tokens in spans for piece in sliced(tokens, MAX_SENTENCE_LENGTH)]
    else:
        groups = group_tokens(text, spans[0])
    return Document(text, tuple(sentence_over(text, group) for group in groups))


def _span(doc: Doc, sentence: Sentence, start: int, end: int, label: Any, kb_id: Any) -> Span:
    offsets = (sentence.offset + offset for offset in sentence.characters(start, end))
    return doc.char_span(*offsets, label=label, kb_id=kb_id)


def _fill(doc: Doc, parsed: Document) -> Doc:
    frames = SpanGroup(doc, name="frames", attrs={"scores": []})
    arguments = SpanGroup(doc, name="arguments", attrs={"scores": [], "frames": []})
    for sentence in parsed.sentences:
        for frame in sentence.frames or ():
            for role, start, end in frame.arguments:
                arguments.append(_span(doc, sentence, start, end, role, frame.name))
                arguments.attrs["frames"].append(len(frames))
            arguments.attrs["scores"] += frame.argument_confidences or ()
            extent = frame.target[0], frame.target[-1] + 1
            frames.append(_span(doc, sentence, *extent, frame.name, frame.lexical_unit))
            frames.attrs["scores"].append(frame.confidence)
    doc.spans["frames"], doc.spans["arguments"] = frames, arguments
    return doc


@Language.factory(
    "semparse",
    default_config={"model": SHIPPED, "frames": None, "min_confidence": 0.0, "cuda_device": -1},
    assigns=["doc.spans"],
)
class FrameComponent:
    """See docs/parsing.md."""

    def __init__(
        self,
        nlp: Language,
        name: str,
        model: str,
        frames: list[str] | None,
        min_confidence: float,
        cuda_device: int,
    ) -> None:
        self._predictor = open_predictor(model, cuda_device)
        self._selection = self._predictor.select(["frames"], frames, min_confidence)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 256) -> Iterator[Doc]:
        for batch in chunked(docs, batch_size):
            parsed = self._predictor.analyse(list(map(_document, batch)), self._selection)
            yield from map(_fill, batch, parsed)

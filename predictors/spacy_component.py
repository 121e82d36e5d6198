"""The spaCy component `semparse`. spaCy imports this for every pipeline, so it starts light."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from more_itertools import chunked, sliced
from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup

from predictors.loading import open_predictor
from semparse_models.archives.names import SHIPPED
from semparse_models.structures import Document, Frame, Sentence
from semparse_models.structures.records import MAX_SENTENCE_LENGTH
from semparse_models.text.segmentation import group_tokens, sentence_over


def _document(doc: Doc, language: str) -> Document:
    """In spaCy's own tokens, and in its sentences if it has any."""
    text = doc.text
    spans = [
        [(token.idx, token.idx + len(token)) for token in part if not token.is_space]
        for part in (doc.sents if doc.has_annotation("SENT_START") else [doc])
    ]
    if doc.has_annotation("SENT_START"):
        groups = [piece for tokens in spans for piece in sliced(tokens, MAX_SENTENCE_LENGTH)]
    else:
        groups = group_tokens(text, spans[0], language)
    return Document(text, tuple(sentence_over(text, group) for group in groups))


def _span(doc: Doc, sentence: Sentence, start: int, end: int, label: Any, kb_id: Any) -> Span:
    offsets = (sentence.offset + offset for offset in sentence.characters(start, end))
    return doc.char_span(*offsets, label=label, kb_id=kb_id)


def _add_groups(
    doc: Doc, analyses: list[tuple[Sentence, Frame]], name: str, arguments_name: str
) -> None:
    """A group of targets, and one of arguments, each with its target's index under `name`."""
    targets = SpanGroup(doc, name=name, attrs={"scores": []})
    arguments = SpanGroup(doc, name=arguments_name, attrs={"scores": [], name: []})
    for sentence, frame in analyses:
        for role, start, end in frame.arguments:
            arguments.append(_span(doc, sentence, start, end, role, frame.name))
            arguments.attrs[name].append(len(targets))
        arguments.attrs["scores"] += frame.argument_confidences or ()
        extent = frame.target[0], frame.target[-1] + 1
        targets.append(_span(doc, sentence, *extent, frame.name, frame.lexical_unit or ""))
        targets.attrs["scores"].append(frame.confidence)
    doc.spans[name], doc.spans[arguments_name] = targets, arguments


def _add_frames(doc: Doc, sentences: Sequence[Sentence]) -> None:
    frames = [(sentence, frame) for sentence in sentences for frame in sentence.frames or ()]
    _add_groups(doc, frames, "frames", "arguments")


def _add_propositions(doc: Doc, sentences: Sequence[Sentence]) -> None:
    found = [(sentence, frame) for sentence in sentences for frame in sentence.propositions or ()]
    _add_groups(doc, found, "propositions", "proposition_arguments")
    doc.spans["propositions"].attrs["factuality"] = [frame.factuality for _, frame in found]
    doc.spans["proposition_arguments"].attrs["descriptions"] = [
        description for _, frame in found for _, _, description in frame.described_arguments()
    ]


#: The tasks whose analyses become groups of spans.
_ADDERS = {"frames": _add_frames, "propbank": _add_propositions}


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
        tasks = [task for task in _ADDERS if task in self._predictor._model.tasks]
        # Naming frames asks for nothing else. With neither task, `select` says what is missing.
        self._tasks = ["frames"] if frames or not tasks else tasks
        self._selection = self._predictor.select(self._tasks, frames, min_confidence)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 256) -> Iterator[Doc]:
        for batch in chunked(docs, batch_size):
            documents = [_document(doc, self._predictor._model.vocab.language) for doc in batch]
            parsed = self._predictor.analyse(documents, self._selection)
            for doc, document in zip(batch, parsed, strict=True):
                for task in self._tasks:
                    _ADDERS[task](doc, document.sentences)
                yield doc

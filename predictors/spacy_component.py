"""The spaCy component `semparse`. spaCy imports this for every pipeline, so it starts light."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from more_itertools import chunked
from spacy.language import Language
from spacy.tokens import Doc

from predictors.loading import open_predictor
from semparse_models.archives.names import SHIPPED
from semparse_models.formats.spacy_spans import GROUP_WRITERS
from semparse_models.formats.spacy_syntax import add_spans, set_entities, set_parse
from semparse_models.structures import Document, Sentence
from semparse_models.structures.dependencies import SYNTAX
from semparse_models.structures.spans import ENTITIES
from semparse_models.text.segmentation import split_at, split_sentences


def _document(doc: Doc, language: str) -> Document:
    """The text in the tokens that the model knows, and in spaCy's sentences if it has any.

    A token belongs to the sentence in which it starts.
    """
    text = doc.text
    if not doc.has_annotation("SENT_START"):
        return Document(text, tuple(split_sentences(text, language)))
    starts = [sentence.start_char for sentence in doc.sents]
    return Document(text, tuple(split_at(text, starts, language)))


def _names_of_type(tasks: Mapping[str, Any], usual_name: str) -> list[str]:
    """The tasks of the type that usually has this name, with any that has it first."""
    names = [name for name, task in tasks.items() if task.standard_name == usual_name]
    return sorted(names, key=lambda name: name != usual_name)


@Language.factory(
    "semparse",
    default_config={"model": SHIPPED, "frames": None, "min_confidence": None, "cuda_device": -1},
    assigns=["doc.spans", "doc.ents", "token.head", "token.dep", "token.pos"],
)
class FrameComponent:
    """See docs/parsing.md."""

    def __init__(
        self,
        nlp: Language,
        name: str,
        model: str,
        frames: list[str] | None,
        min_confidence: float | None,
        cuda_device: int,
    ) -> None:
        self._predictor = open_predictor(model, cuda_device)
        offered = {} if frames else self._predictor._model.tasks  # Naming frames asks for no more.
        self._span_tasks = _names_of_type(offered, ENTITIES)
        self._syntax_tasks = _names_of_type(offered, SYNTAX)[:1]
        tasks = [task for task in GROUP_WRITERS if task in offered]
        tasks += self._span_tasks + self._syntax_tasks
        # With none of these tasks, `select` says what is missing.
        wanted = None if frames else tasks or list(GROUP_WRITERS)
        self._selection = self._predictor.select(wanted, frames, min_confidence)

    def _annotate(self, doc: Doc, sentences: Sequence[Sentence]) -> None:
        for task, add_groups in GROUP_WRITERS.items():
            if task in (self._selection.tasks or ()):
                add_groups(doc, sentences)
        for task in self._span_tasks:
            add_spans(doc, sentences, task)
        if self._span_tasks:
            set_entities(doc, self._span_tasks[0])
        if self._syntax_tasks:
            set_parse(doc, sentences, self._syntax_tasks[0])

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 256) -> Iterator[Doc]:
        for batch in chunked(docs, batch_size):
            documents = [_document(doc, self._predictor._model.vocab.language) for doc in batch]
            parsed = self._predictor.analyse(documents, self._selection)
            for doc, document in zip(batch, parsed, strict=True):
                self._annotate(doc, document.sentences)
                yield doc

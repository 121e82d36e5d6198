"""The spaCy component `semparse`. spaCy imports this for every pipeline, so it starts light."""

from collections.abc import Iterable, Iterator

from more_itertools import chunked
from spacy.language import Language
from spacy.tokens import Doc

from predictors.loading import open_predictor
from predictors.spacy_spans import add_frames, add_propositions
from semparse_models.archives.names import SHIPPED
from semparse_models.structures import Document
from semparse_models.text.segmentation import split_at, split_sentences

#: The tasks whose analyses become groups of spans.
_ADDERS = {"frames": add_frames, "propbank": add_propositions}


def _document(doc: Doc, language: str) -> Document:
    """The text in the tokens that the model knows, and in spaCy's sentences if it has any.

    A token belongs to the sentence in which it starts.
    """
    text = doc.text
    if not doc.has_annotation("SENT_START"):
        return Document(text, tuple(split_sentences(text, language)))
    starts = [sentence.start_char for sentence in doc.sents]
    return Document(text, tuple(split_at(text, starts, language)))


@Language.factory(
    "semparse",
    default_config={"model": SHIPPED, "frames": None, "min_confidence": None, "cuda_device": -1},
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
        min_confidence: float | None,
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

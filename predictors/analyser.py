"""From inputs to analysed documents, with any of our models. It does not import AllenNLP."""

from collections import ChainMap
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

from predictors.events import rolesets_of
from predictors.inputs import Failure, with_sentences
from predictors.selection import Selection
from semparse_models.drawing.glossary import Glossary
from semparse_models.errors import InputError
from semparse_models.formats.json_input import read_input
from semparse_models.structures import Document, Sentence

_DEFAULT = Selection()
#: Inputs are held until they have this many characters, however few they are.
_WINDOW = 100_000
#: Past this many tokens, memory goes mostly to pairs of tokens, so a batch gets fewer words.
_LONG_SENTENCE = 250


def _windows(
    inputs: Iterable[Document | Failure], count: int
) -> Iterator[list[Document | Failure]]:
    """Groups of inputs. Each is given as soon as it is full, without waiting for the next input."""
    window, size = [], 0
    for document in inputs:
        window.append(document)
        size += len(document.text) if isinstance(document, Document) else 0
        if len(window) == count or size >= _WINDOW:
            yield window
            window, size = [], 0
    if window:
        yield window


def batches_by_length(lengths: dict[int, int], words: int) -> Iterator[list[int]]:
    """The keys, in batches of like lengths that each have about this many words when padded."""
    batch: list[int] = []
    for index in sorted(lengths, key=lengths.__getitem__):
        size = lengths[index] * max(1, lengths[index] / _LONG_SENTENCE)
        if batch and size * (len(batch) + 1) > words:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


class Analyser:
    """All that `allennlp parse` asks of a predictor."""

    #: A `Parser` or a `BareGrammar`, which a subclass sets.
    _model: Any

    def select(self, *options: Any, **named_options: Any) -> Selection:
        """It takes the options of `Selection.checked`."""
        return Selection.checked(self._model, *options, **named_options)

    @cached_property
    def glossary(self) -> Glossary:
        """What the model's frames, rolesets and roles mean, for drawings."""
        tasks, vocab = self._model.tasks.values(), self._model.vocab
        return Glossary(
            ChainMap(*(dict(task.definitions()) for task in tasks)),
            vocab.ontology.role_definitions,
            rolesets_of(self._model),
            vocab.language,
        )

    def read(self, value: Any) -> Document | Failure:
        vocab = self._model.vocab
        if isinstance(value, InputError):
            return Failure(value)
        try:
            return read_input(value, vocab.ontology.roles or None, vocab.language)
        except InputError as error:
            name = value.get("id") if isinstance(value, dict) else getattr(value, "id", None)
            return Failure(error, name)

    def analyse(
        self, documents: Sequence[Document], wanted: Selection = _DEFAULT
    ) -> list[Document]:
        model = wanted.model or self._model
        # Targets that were given for a task which will not run are not echoed.
        sentences = [
            sentence.with_only(*(wanted.tasks or model.tasks))
            for document in documents
            for sentence in document.sentences
        ]
        lengths = {}  # Of the sentences that need the model, by their places.
        for index, sentence in enumerate(sentences):
            if sentence.words and (answer := wanted.skipped(sentence)):
                sentences[index] = answer
            elif sentence.words:
                lengths[index] = len(sentence)

        def parse(batch: list[int]) -> list[Sentence]:
            questions = [sentences[index] for index in batch]
            return model.parse(questions, wanted.tasks, wanted.labels, wanted.lexicon)

        batches = list(batches_by_length(lengths, model.batch_words))
        # The longest come last, and are parsed one batch at a time for the sake of memory.
        short = [batch for batch in batches if lengths[batch[-1]] <= _LONG_SENTENCE]
        parsed = [*model.map_batches(parse, short), *map(parse, batches[len(short) :])]
        for batch, answers in zip(batches, parsed, strict=True):
            for index, answer in zip(batch, answers, strict=True):
                sentences[index] = wanted.filtered(answer, sentences[index])
        return with_sentences(documents, sentences)

    def stream(
        self, values: Iterable[Any], batch_size: int, wanted: Selection = _DEFAULT
    ) -> Iterator[Document | Failure]:
        if batch_size < 1:
            raise InputError(f"batch_size must be 1 or more, not {batch_size}")
        for batch in _windows(map(self.read, values), batch_size):
            documents = [entry for entry in batch if isinstance(entry, Document)]
            parsed = iter(self.analyse(documents, wanted))
            yield from (entry if isinstance(entry, Failure) else next(parsed) for entry in batch)


class BareAnalyser(Analyser):
    """For a model that AllenNLP did not build."""

    def __init__(self, model: Any) -> None:
        self._model = model

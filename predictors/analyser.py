"""From inputs to analysed documents, with any of our models. It does not import AllenNLP."""

from collections import ChainMap, deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from functools import cached_property, partial
from itertools import chain
from typing import Any, cast

from predictors import whole_texts
from predictors.events import rolesets_of
from predictors.inputs import Entry, Failure, with_sentences
from predictors.processes import CAN_FORK, MAX_PROCESSES, Parse, ParsingProcesses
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

_MapBatches = Callable[[Sequence[Sequence[Sentence]]], Iterable[list[Sentence]]]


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

    def document_tasks(self, wanted: Selection) -> list[str]:
        """The wanted tasks that see a whole document."""
        tasks = (wanted.model or self._model).tasks
        return [name for name in wanted.tasks or tasks if tasks[name].sees_documents]

    def _parse_function(self, wanted: Selection) -> Parse:
        model, options = wanted.model or self._model, (wanted.labels, wanted.lexicon, wanted.needs)
        document_tasks = self.document_tasks(wanted)

        def parse(sentences: Sequence[Sentence]) -> list[Sentence]:
            # `_start` gives the sentences that a search skips in batches of their own.
            is_skipped = document_tasks and wanted.skips(sentences[0])
            tasks = document_tasks if is_skipped else wanted.tasks
            return cast(list[Sentence], model.parse(sentences, tasks, *options))

        return parse

    def _start(
        self, entries: Sequence[Entry], wanted: Selection, map_batches: _MapBatches
    ) -> Callable[[], list[Entry]]:
        """Hands the sentences to `map_batches`, and returns what collects their analyses."""
        model = wanted.model or self._model
        # Targets that were given for a task which will not run are not echoed.
        sentences = [
            sentence.with_only(*(wanted.tasks or model.tasks))
            for entry in entries
            if isinstance(entry, Document)
            for sentence in entry.sentences
        ]
        # The lengths, by their places, of the sentences to parse and of those that a search skips.
        lengths: dict[int, int] = {}
        skipped: dict[int, int] = {}
        for index, sentence in enumerate(sentences):
            if sentence.words:
                (skipped if wanted.skips(sentence) else lengths)[index] = len(sentence)

        places = list(batches_by_length(lengths, model.batch_words))
        if self.document_tasks(wanted):  # These tasks still need the skipped sentences.
            places += batches_by_length(skipped, model.batch_words)
            places.sort(key=lambda batch: len(sentences[batch[-1]]))
        batches = [[sentences[index] for index in batch] for batch in places]
        # The longest come last, and are parsed one batch at a time for the sake of memory.
        short = [batch for batch in batches if len(batch[-1]) <= _LONG_SENTENCE]
        parsed = chain(map_batches(short), map(self._parse_function(wanted), batches[len(short) :]))

        def collect() -> list[Entry]:
            for index, answer in zip(chain(*places), chain(*parsed), strict=True):
                sentences[index] = wanted.filtered(answer, sentences[index])
            for index in skipped:
                sentences[index] = wanted.with_nothing_found(sentences[index])
            return with_sentences(entries, sentences)

        return collect

    def parse_sentences(self, entries: Sequence[Entry], wanted: Selection) -> list[Entry]:
        """The first step of `analyse`, for which the entries need not be whole texts."""
        map_batches = (wanted.model or self._model).map_batches
        return self._start(entries, wanted, partial(map_batches, self._parse_function(wanted)))()

    def parse_documents(self, entries: Sequence[Entry], wanted: Selection) -> list[Entry]:
        """The second step of `analyse`."""
        if not self.document_tasks(wanted):
            return list(entries)
        return whole_texts.finished(entries, wanted.model or self._model)

    def analyse(self, entries: Sequence[Entry], wanted: Selection = _DEFAULT) -> list[Entry]:
        return self.parse_documents(self.parse_sentences(entries, wanted), wanted)

    def _parsed_windows(
        self, windows: Iterable[whole_texts.Window], wanted: Selection, may_fork: bool
    ) -> Generator[whole_texts.Window, None, None]:
        count = min(self._model.useful_processes(), MAX_PROCESSES) if may_fork and CAN_FORK else 1
        if count == 1:
            yield from (self.parse_sentences(window, wanted) for window in windows)
            return
        with ParsingProcesses(self._parse_function(wanted), count) as processes:
            started = deque[Callable[[], whole_texts.Window]]()
            for window in windows:
                started.append(self._start(window, wanted, processes.map))
                if len(started) > count:
                    yield started.popleft()()
            yield from (collect() for collect in started)

    def stream(
        self,
        values: Iterable[Any],
        batch_size: int,
        wanted: Selection = _DEFAULT,
        may_fork: bool = False,
    ) -> Iterator[Document | Failure]:
        """`may_fork` is for a process of our own, whose inputs are all there to be read ahead."""
        if batch_size < 1:
            raise InputError(f"batch_size must be 1 or more, not {batch_size}")
        sees_documents = bool(self.document_tasks(wanted))
        if not sees_documents:
            values = map(whole_texts.standing_alone, values)
        windows = _windows(map(self.read, values), batch_size)
        with closing(self._parsed_windows(windows, wanted, may_fork)) as parsed:
            for window in whole_texts.of_whole_texts(parsed) if sees_documents else parsed:
                yield from self.parse_documents(window, wanted)


class BareAnalyser(Analyser):
    """For a model that AllenNLP did not build."""

    def __init__(self, model: Any) -> None:
        self._model = model

"""A thread that runs the model for many requests, and shares its time evenly among them."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from itertools import groupby
from queue import Empty, SimpleQueue
from threading import Thread
from typing import TypeVar

from more_itertools import map_reduce

from predictors.inputs import Failure, with_sentences
from predictors.joint_parser import JointPredictor
from predictors.selection import Selection
from predictors.server.admission import check_targets, given_targets
from semparse_models.structures import Document, Sentence

Argument = TypeVar("Argument")
Answers = list[Document | Failure]
#: Is given a document with only its newly parsed sentences, and may raise to end the request.
Watcher = Callable[[Document], None]

#: The requests of a round are parsed together, and each selects afterwards.
_EVERYTHING = Selection(min_confidence=0)
#: The requests of one round share this much `_cost`, so that a long one cannot hold up the others.
_ROUND = 2000
#: A token costs twice as much in a sentence of this length as in a very short one. That overstates
#: the English model's time, whose sieve prunes long sentences, to allow for models that have none.
_DOUBLING_LENGTH = 100
#: How many seconds to wait for one more request before a round starts.
_LINGER = 0.005


def _cost(sentence: Sentence) -> float:
    """About how long it takes to parse, in units of one token of a very short sentence."""
    return max(len(sentence), given_targets(sentence)) * (1 + len(sentence) / _DOUBLING_LENGTH)


@dataclass
class _Job:
    values: Sequence[object]
    finish: Callable[[Answers], object]
    watch: Watcher | None
    wanted: Selection
    future: Future[object] = field(default_factory=Future)
    inputs: Answers = field(default_factory=list)
    sentences: list[Sentence] = field(default_factory=list)
    #: For each sentence, the place of its document in `inputs`.
    places: list[int] = field(default_factory=list)
    parsed: list[Sentence] = field(default_factory=list)
    #: What is left of its shares of the rounds so far. A costly sentence waits until it is enough.
    credit: float = 0.0

    def read(self, predictor: JointPredictor) -> None:
        self.inputs, self.values = list(map(predictor.read, self.values)), ()
        for place, entry in enumerate(self.inputs):
            for sentence in entry.sentences if isinstance(entry, Document) else ():
                check_targets(sentence)
                self.sentences.append(sentence)
                self.places.append(place)

    def next_sentences(self, share: float) -> list[Sentence]:
        """The sentences that its credit pays for, once this round's share is added."""
        self.credit += share
        end = len(self.parsed)
        while end < len(self.sentences) and (cost := _cost(self.sentences[end])) <= self.credit:
            self.credit, end = self.credit - cost, end + 1
        return self.sentences[len(self.parsed) : end]

    def add_parsed(self, sentences: Sequence[Sentence]) -> None:
        """Shows what is wanted of them to `watch`, and finishes the job if they are its last."""
        new = range(len(self.parsed), len(self.parsed) + len(sentences))
        own = (
            sentence.with_only(*self.wanted.tasks or sentence.annotations) for sentence in sentences
        )
        self.parsed += map(self.wanted.filtered, own, self.sentences[new.start : new.stop])
        for place, indices in groupby(new, self.places.__getitem__):
            if self.watch and isinstance(document := self.inputs[place], Document):
                self.watch(replace(document, sentences=tuple(self.parsed[i] for i in indices)))
        if len(self.parsed) == len(self.sentences):
            result = self.finish(with_sentences(self.inputs, self.parsed))
            if self.future.set_running_or_notify_cancel():
                self.future.set_result(result)

    def fail(self, error: Exception) -> None:
        # The error's traceback keeps this job alive until the next garbage collection.
        self.inputs, self.sentences, self.parsed = [], [], []
        if self.future.set_running_or_notify_cancel():
            self.future.set_exception(error)

    def attempt(self, step: Callable[[Argument], None], argument: Argument) -> None:
        """A step that raises fails this job alone."""
        try:
            step(argument)
        except Exception as error:
            self.fail(error)


def _enough_for(jobs: Sequence[_Job]) -> Selection:
    """Whole analyses, unless the jobs all need the same part. They have one model."""
    first = jobs[0].wanted
    if all((job.wanted.tasks, job.wanted.needs) == (first.tasks, first.needs) for job in jobs):
        return replace(_EVERYTHING, model=first.model, tasks=first.tasks, needs=first.needs)
    return replace(_EVERYTHING, model=first.model)


class Batcher:
    def __init__(self, predictor: JointPredictor) -> None:
        self._predictor, self._new = predictor, SimpleQueue[_Job]()
        Thread(target=self._work, daemon=True).start()

    def submit(
        self,
        values: Sequence[object],
        finish: Callable[[Answers], object],
        watch: Watcher | None = None,
        wanted: Selection = _EVERYTHING,
    ) -> Future[object]:
        """Its result is what `finish` makes of the inputs' answers. Cancelling it ends the work."""

        def finish_documents(answers: Answers) -> object:
            return finish(self._predictor.parse_documents(answers, wanted))

        self._new.put(job := _Job(values, finish_documents, watch, wanted))
        return job.future

    def _gather(self, jobs: list[_Job]) -> None:
        try:
            while True:
                jobs.append(self._new.get(timeout=_LINGER if jobs else None))
        except Empty:
            pass

    def _round(self, jobs: Sequence[_Job]) -> None:
        """If a round fails, each of its requests is tried alone, so that only the culprit fails."""
        shares = [Document("", tuple(job.next_sentences(_ROUND / len(jobs)))) for job in jobs]
        try:
            parsed = self._predictor.parse_sentences(shares, _enough_for(jobs))
        except Exception as error:
            if len(jobs) == 1:
                jobs[0].fail(error)
            else:
                for job in jobs:
                    self._round([job])
        else:
            for job, share in zip(jobs, parsed, strict=True):
                job.attempt(job.add_parsed, share.sentences)

    def _advance(self, jobs: list[_Job]) -> list[_Job]:
        """Takes in any new jobs, runs a round, and returns the jobs that are left."""
        self._gather(jobs)
        for job in _unfinished(jobs):
            if job.values:
                job.attempt(job.read, self._predictor)
        for of_one_model in map_reduce(_unfinished(jobs), lambda job: job.wanted.model).values():
            self._round(of_one_model)
        return _unfinished(jobs)

    def _work(self) -> None:
        jobs: list[_Job] = []
        while True:
            jobs = self._advance(jobs)


def _unfinished(jobs: Sequence[_Job]) -> list[_Job]:
    return [job for job in jobs if not job.future.done()]

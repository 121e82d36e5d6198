"""A thread that runs the model for many requests, and shares its time evenly among them."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from queue import Empty, SimpleQueue
from threading import Thread

from predictors.inputs import Failure, with_sentences
from predictors.joint_parser import JointPredictor
from semparse_models.structures import Document, Sentence

Answers = list[Document | Failure]

#: The requests of one round share this much `_cost`, so that a long one cannot hold up the others.
_ROUND = 2000
#: A token costs twice as much in a sentence of this length as in a very short one. That overstates
#: the English model's time, whose sieve prunes long sentences, to allow for models that have none.
_DOUBLING_LENGTH = 100
#: How many seconds to wait for one more request before a round starts.
_LINGER = 0.005


def _cost(sentence: Sentence) -> float:
    """About how long it takes to parse, in units of one token of a very short sentence."""
    return len(sentence) * (1 + len(sentence) / _DOUBLING_LENGTH)


@dataclass
class _Job:
    values: Sequence[object]
    finish: Callable[[Answers], object]
    future: Future[object] = field(default_factory=Future)
    inputs: Answers = field(default_factory=list)
    sentences: list[Sentence] = field(default_factory=list)
    parsed: list[Sentence] = field(default_factory=list)
    #: What is left of its shares of the rounds so far. A costly sentence waits until it is enough.
    credit: float = 0.0

    def next_sentences(self, share: float) -> list[Sentence]:
        """Those that its credit pays for, once this round's share is added."""
        self.credit += share
        end = len(self.parsed)
        while end < len(self.sentences) and (cost := _cost(self.sentences[end])) <= self.credit:
            self.credit, end = self.credit - cost, end + 1
        return self.sentences[len(self.parsed) : end]

    def answers(self) -> Answers:
        return with_sentences(self.inputs, self.parsed)


class Batcher:
    def __init__(self, predictor: JointPredictor) -> None:
        self._predictor, self._new = predictor, SimpleQueue[_Job]()
        Thread(target=self._work, daemon=True).start()

    def submit(
        self, values: Sequence[object], finish: Callable[[Answers], object]
    ) -> Future[object]:
        """Its result is what `finish` makes of the inputs' answers. Cancelling it ends the work."""
        self._new.put(job := _Job(values, finish))
        return job.future

    def _gather(self, jobs: list[_Job]) -> None:
        try:
            while True:
                jobs.append(self._new.get(timeout=_LINGER if jobs else None))
        except Empty:
            pass

    def _round(self, jobs: Sequence[_Job]) -> None:
        for job in jobs:
            if job.values:
                job.inputs, job.values = list(map(self._predictor.read, job.values)), ()
                documents = (entry for entry in job.inputs if isinstance(entry, Document))
                job.sentences = [
                    sentence for document in documents for sentence in document.sentences
                ]
        shares = [Document("", tuple(job.next_sentences(_ROUND / len(jobs)))) for job in jobs]
        for job, share in zip(jobs, self._predictor.analyse(shares), strict=True):
            job.parsed += share.sentences

    def _advance(self, jobs: Sequence[_Job]) -> None:
        """If a round fails, each of its requests is tried alone, so that only the culprit fails."""
        try:
            self._round(jobs)
        except Exception as error:
            if len(jobs) > 1:
                for job in jobs:
                    self._advance([job])
            elif jobs[0].future.set_running_or_notify_cancel():
                jobs[0].future.set_exception(error)

    def _work(self) -> None:
        jobs: list[_Job] = []
        while True:
            self._gather(jobs)
            self._advance(jobs := [job for job in jobs if not job.future.done()])
            for job in jobs:
                if len(job.parsed) == len(job.sentences) and not job.future.done():
                    _finish(job)
            jobs = [job for job in jobs if not job.future.done()]


def _finish(job: _Job) -> None:
    if job.future.set_running_or_notify_cancel():
        try:
            job.future.set_result(job.finish(job.answers()))
        except Exception as error:
            job.future.set_exception(error)

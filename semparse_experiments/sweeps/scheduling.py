"""Does what is missing of a study's runs, each once the runs that it needs are done."""

import logging
from collections.abc import Callable, Sequence
from contextlib import closing
from typing import NamedTuple

from semparse_experiments.sweeps.jobs import Job
from semparse_experiments.sweeps.pools import DaskPool, LocalPool, Pool
from semparse_experiments.sweeps.runs import Run
from semparse_experiments.sweeps.scores import Scorer
from semparse_experiments.sweeps.study import DEVELOPMENT
from semparse_models.devices import check_device
from semparse_models.errors import InputError

logger = logging.getLogger(__name__)


class Options(NamedTuple):
    """How to do the runs. None of these changes what a run learns."""

    #: The systems to run, if not all.
    systems: Sequence[str] | None = None
    scores_test_sets: bool = True
    #: How many runs this machine does at once.
    workers: int = 1
    #: The address of a Dask scheduler, whose workers do the runs instead.
    cluster: str | None = None
    #: The local workers take these GPUs in turn. -1 is the CPU.
    devices: tuple[int, ...] = (-1,)
    packages: Sequence[str] = ()

    def check(self) -> None:
        if self.workers < 1:
            raise InputError(f"--workers must be 1 or more, not {self.workers}")
        for device in () if self.cluster else self.devices:
            check_device(device)


class Outcome(NamedTuple):
    """The Markdown `tables` of the runs that are done, and why each failed run failed."""

    tables: str
    failures: dict[str, str]

    def raise_failures(self) -> None:
        if self.failures:
            lines = "".join(f"\n{name}: {reason.strip()}" for name, reason in self.failures.items())
            summary = "these runs failed; the others are kept, and the same command goes on"
            raise ChildProcessError(summary + lines)


def _reason(job: Job, status: int) -> str:
    if job.error_file.exists():
        return job.error_file.read_text("utf-8")
    if status < 0:
        return f"its process was ended by signal {-status}, perhaps for lack of memory"
    return f"its process ended with the status {status}"


def _do_all(jobs: list[Job], pool: Pool, after_each: Callable[[], object]) -> dict[str, str]:
    waiting, unfinished = list(jobs), {job.run.name for job in jobs}
    failures: dict[str, str] = {}
    while unfinished:
        for job in list(waiting):
            run, needs = job.run, [need.name for need in job.run.needs.values()]
            if failed := [name for name in needs if name in failures]:
                waiting.remove(job)
                unfinished.remove(run.name)
                failures[run.name] = f"it needs {failed[0]}"
            elif pool.has_room() and unfinished.isdisjoint(needs):
                waiting.remove(job)
                logger.info("%s %s", "Scoring" if run.is_made() else "Training", run.folder)
                job.error_file.unlink(missing_ok=True)
                pool.start(job)
        if unfinished:
            job, status = pool.next_finished()
            unfinished.remove(job.run.name)
            if status:
                failures[job.run.name] = _reason(job, status)
            news = f"failed: {failures[job.run.name]}" if status else "is done."
            logger.info("[%d/%d] %s %s", len(jobs) - len(unfinished), len(jobs), job.run.name, news)
            after_each()
    return failures


def finish_runs(
    runs: Sequence[Run],
    scorer: Scorer,
    options: Options,
    after_each: Callable[[], object] = lambda: None,
) -> dict[str, str]:
    """Trains and scores the runs, and returns the reason for each one that failed.

    Nothing starts until every config has been checked.
    """
    jobs = []
    for run in runs:
        wanted = [name for name in run.data_sets if options.scores_test_sets or name == DEVELOPMENT]
        if not (job := Job(run, wanted, scorer, options.packages)).is_done():
            jobs.append(job)
        if not run.is_made():
            run.check_config()
    if not jobs:
        return {}
    jobs[0].run.folder.parent.mkdir(parents=True, exist_ok=True)
    pool: Pool = (
        DaskPool(options.cluster, options.devices[0])
        if options.cluster
        else LocalPool(min(options.workers, len(jobs)), options.devices)
    )
    with closing(pool):
        return _do_all(jobs, pool, after_each)

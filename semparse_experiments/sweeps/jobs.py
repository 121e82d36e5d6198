"""The training and scoring of one run, which has a process to itself.

So a run that fails, leaks or is killed affects no other. On a Dask worker, the process is this
module, and gets its pickled job on standard input.
"""

import pickle
import signal
import sys
import traceback
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from allennlp.common.checks import ConfigurationError
from allennlp.common.plugins import import_plugins
from allennlp.common.util import SigTermReceived, install_sigterm_handler
from filelock import BaseFileLock, FileLock

from predictors.loading import import_packages
from semparse_experiments.sweeps.runs import Run
from semparse_experiments.sweeps.scores import Scorer
from semparse_models.errors import SMALLER_BATCHES, is_expected, message_for


def lock_for(path: Path) -> BaseFileLock:
    """Commands that share a study's folder wait their turn at each run, and at the tables."""
    return FileLock(path.with_name(f".{path.name}.lock"), fallback_to_soft=False)


def _explain(error: Exception) -> str:
    if isinstance(error, ConfigurationError):
        return str(error.message)
    if is_expected(error):
        return message_for(error, f"use fewer workers, or {SMALLER_BATCHES}")
    return "".join(traceback.format_exception(error))


class Job(NamedTuple):
    """`data_sets` are those of the run's that are to be scored. `packages` hold plugins."""

    run: Run
    data_sets: Sequence[str]
    scorer: Scorer
    packages: Sequence[str]

    @property
    def error_file(self) -> Path:
        """It says why the run last failed. It is beside the run's folder, which may not exist."""
        return self.run.folder.with_name(f"{self.run.name}.error")

    def _unscored(self) -> list[str]:
        return [name for name in self.data_sets if not self.scorer.is_scored(self.run, name)]

    def is_done(self) -> bool:
        return self.run.is_made() and not self._unscored()

    def _work(self, device: int) -> None:
        import_plugins()
        import_packages(self.packages)
        with lock_for(self.run.folder):
            self.run.check_folder()  # Another command may have used it while this one waited.
            if not self.run.is_made():
                self.run.make(device, self.packages)
            for name in self._unscored():
                self.scorer.score(self.run, name, device)

    def main(self, device: int) -> None:
        """Does the job, or ends the process with a status other than 0."""
        install_sigterm_handler()
        try:
            self._work(device)
        except SigTermReceived:
            sys.exit(128 + signal.SIGTERM)
        except Exception as error:
            self.error_file.write_text(_explain(error), "utf-8", errors="replace")
            sys.exit(1)


if __name__ == "__main__":
    job, device = pickle.load(sys.stdin.buffer)
    job.main(device)

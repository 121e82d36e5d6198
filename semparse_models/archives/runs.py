"""The folder of a training run, and how a finished run is told from one that was stopped."""

from pathlib import Path

#: Only a run that has finished writes this.
ARCHIVE = "model.tar.gz"
#: What Ctrl-C or SIGTERM writes, from the best epoch so far.
INTERRUPTED_ARCHIVE = "interrupted.tar.gz"
#: AllenNLP writes this when training and calibration are over, just before the archive.
FINAL_METRICS = "metrics.json"


def is_still_training(folder: Path) -> bool:
    """Whether training began in the folder, as its log shows, and has not reached its end."""
    return any(folder.glob("out*.log")) and not (folder / FINAL_METRICS).exists()


def is_finished(folder: Path) -> bool:
    return (folder / FINAL_METRICS).exists() and (folder / ARCHIVE).exists()

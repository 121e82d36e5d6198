"""Trains the paper's systems, each in a folder of its own, and never twice."""

import json
import logging
import math
from pathlib import Path
from typing import Any, NamedTuple

from allennlp.common import Params

from semparse_models.archives.runs import ARCHIVE, is_finished
from semparse_models.training.config_files import read_config
from semparse_models.training.ensembles import write_ensemble
from semparse_models.training.run import check_unchanged, train

logger = logging.getLogger(__name__)

#: AllenNLP's default seeds, which our seed 1 keeps.
_SEEDS = {"random_seed": 13370, "numpy_seed": 1337, "pytorch_seed": 133}


def shorten(config: dict[str, Any], fraction: float) -> None:
    """Leaves that share of the training steps, and of each stage of the learning rate."""
    trainer, loader = config["trainer"], config["data_loader"]
    schedule, epochs = trainer.get("learning_rate_scheduler") or {}, trainer["num_epochs"]
    stage = schedule.get("step_size", epochs)
    shorter = math.ceil(round(stage * fraction, 9))
    trainer["num_epochs"] = math.ceil(epochs * shorter / stage)
    if "step_size" in schedule:
        schedule["step_size"] = shorter
    scale, shares = epochs * fraction / trainer["num_epochs"], loader.get("shares") or {}
    loader["shares"] = {name: shares.get(name, 1) * scale for name in config["train_data_path"]}


class Runs(NamedTuple):
    """`held_out` has SDP files whose sentences no run may learn from."""

    folder: Path
    configs: Path
    fraction: float
    overrides: str
    held_out: list[str]
    cuda_device: int = -1

    def config(self, system: str, seed: int = 1) -> dict[str, Any]:
        is_pruner = system == "pruners"
        path, changes = self.configs / f"{system}.jsonnet", "" if is_pruner else self.overrides
        config: dict[str, Any] = read_config(path, changes).as_dict(quiet=True)
        held_out = config["data_loader"].setdefault("held_out", {})
        held_out["sdp"] = [*held_out.get("sdp", ()), *self.held_out]
        if self.cuda_device >= 0:
            config["trainer"].setdefault("cuda_device", self.cuda_device)
        if not is_pruner:
            shorten(config, self.fraction)
            if config["model"].get("pruner"):
                config["model"]["pruner"] = {"archive": str(self.folder / "pruners" / ARCHIVE)}
        return config | {name: first + seed - 1 for name, first in _SEEDS.items()}

    def _train(self, config: dict[str, Any], run: Path) -> Path:
        params = Params(json.loads(json.dumps(config)))
        if is_finished(run):
            check_unchanged(params, run)
        else:
            logger.info("Training %s", run)
            train(params, run, recover=run.exists())
        return run

    def trained(self, system: str, seed: int) -> Path:
        """The run's folder. The ensemble of seed n has FULL's seeds 2n - 1 and 2n."""
        run = self.folder / f"{system}-{seed}"
        if system != "ensemble":
            config = self.config(system, seed)
            if config["model"].get("pruner"):
                self._train(self.config("pruners"), self.folder / "pruners")
            return self._train(config, run)
        members = [
            str(self.trained("full", member) / ARCHIVE) for member in (2 * seed - 1, 2 * seed)
        ]
        if not (run / ARCHIVE).exists():
            run.mkdir(exist_ok=True)
            development = self.config("full")["validation_data_path"]["frames"]
            write_ensemble(members, run / ARCHIVE, development)
        return run

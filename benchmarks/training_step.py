"""Times a joint training step against the bare encoder's forward and backward pass.

Both see the same batches, one after the other, so the ratio holds on any idle machine. The first
steps are not timed: they compile the decoders, and bring the model past its untrained state.
"""

import argparse
import logging
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain, islice, repeat
from tempfile import TemporaryDirectory
from typing import Any

from allennlp.commands.train import TrainModel
from allennlp.common import Params
from allennlp.common.plugins import import_plugins
from allennlp.common.util import prepare_environment

from semparse_models.decoders.cky import CkyDecoder
from semparse_models.decoders.dp import DynamicProgramDecoder

COLUMNS = ["bare", "step", "encoder", "scoring", "decoding", "backward", "update"]


class Clock:
    def __init__(self) -> None:
        self.seconds: dict[str, float] = defaultdict(float)

    @contextmanager
    def timing(self, name: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.seconds[name] += time.perf_counter() - start

    def watch(self, owner: Any, method: str, name: str) -> None:
        timed: Callable[..., Any] = self.timing(name)(getattr(owner, method))
        setattr(owner, method, timed)


def time_batch(trainer: Any, batch: dict[str, Any], clock: Clock) -> dict[str, float]:
    """The seconds of each column. `backward` is what the step's backward pass adds to the bare."""
    model, seconds = trainer.model, clock.seconds
    seconds.clear()
    with clock.timing("bare"):
        total = model.encoder(batch["sentences"]).square().mean()
        with clock.timing("bare backward"):
            total.backward()
    trainer.optimizer.zero_grad()
    seconds["encoder"] = 0
    with clock.timing("step"):
        with clock.timing("forward"):
            loss = model(**batch)["loss"]
        with clock.timing("backward"):
            loss.backward()
        with clock.timing("update"):
            trainer.rescale_gradients()
            trainer.optimizer.step()
            trainer.optimizer.zero_grad()
    seconds["scoring"] = seconds["forward"] - seconds["encoder"] - seconds["decoding"]
    seconds["encoder"] += seconds["bare backward"]
    seconds["backward"] -= seconds["bare backward"]
    return {column: seconds[column] for column in COLUMNS}


def load_trainer(config: str, overrides: str, folder: str) -> Any:
    import_plugins()
    params = Params.from_file(config, overrides)
    prepare_environment(params)
    params.pop("evaluation", None)
    return TrainModel.from_params(params, serialization_dir=folder, local_rank=0).trainer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("config", nargs="?", default="training_configs/english.jsonnet")
    parser.add_argument("--overrides", default="")
    parser.add_argument("--untimed", type=int, default=100, help="steps before the timed ones")
    parser.add_argument("--steps", type=int, default=200)
    args = parser.parse_args()
    logging.disable(logging.INFO)

    clock = Clock()
    clock.watch(DynamicProgramDecoder, "frames", "decoding")
    clock.watch(DynamicProgramDecoder, "arcs", "decoding")
    clock.watch(CkyDecoder, "trees", "decoding")
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    with TemporaryDirectory() as folder:
        trainer = load_trainer(args.config, args.overrides, folder)
        clock.watch(trainer.model.encoder, "forward", "encoder")
        batches = chain.from_iterable(repeat(trainer.data_loader))
        for step, batch in enumerate(islice(batches, args.untimed + args.steps), start=1):
            if step == args.untimed + 1:
                totals.clear()
                trainer.model.get_metrics(reset=True)
            seconds = time_batch(trainer, batch, clock)
            for corpus in (batch["task"][0], "all"):
                totals[corpus].update(seconds, batches=1)
            if trainer._learning_rate_scheduler:
                trainer._learning_rate_scheduler.step_batch(step)

    print(f"| corpus | batches | {' | '.join(COLUMNS)} | step / bare |")
    print("|---" * (len(COLUMNS) + 3) + "|")
    for corpus in sorted(totals, key=lambda name: (name == "all", name)):
        total = totals[corpus]
        cells = " | ".join(f"{1000 * total[column] / total['batches']:.0f}" for column in COLUMNS)
        print(f"| {corpus} | {total['batches']} | {cells} | {total['step'] / total['bare']:.2f} |")
    inexact = trainer.model.get_metrics()["inexact_share"]
    print(f"\nMilliseconds a batch. Inexact decodes: {inexact:.2%}.")


if __name__ == "__main__":
    main()

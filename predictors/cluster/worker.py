"""What runs on a worker."""

import io
import os
import threading
from functools import lru_cache
from typing import Any, NamedTuple

from distributed import get_worker

from predictors.cluster.shards import Shard
from predictors.loading import open_for_whole_process
from semparse_models.files import text_stream

#: A worker may have several threads, and they share its model.
_LOCK = threading.Lock()


class Settings(NamedTuple):
    """`digest` tells a new archive at an old path. With no `threads`, a worker keeps its own."""

    archive: str
    digest: str
    overrides: str
    devices: tuple[int, ...]
    batch_size: int
    threads: str | None
    #: The plugins of `--include-package`.
    packages: tuple[str, ...] = ()


@lru_cache(maxsize=1)
def _predictor(settings: Settings) -> Any:
    if settings.threads:
        os.environ["OMP_NUM_THREADS"] = os.environ["MKL_NUM_THREADS"] = settings.threads
    name = get_worker().name
    turn = name if isinstance(name, int) else 0  # Local workers are named by number.
    device = settings.devices[turn % len(settings.devices)]
    return open_for_whole_process(settings.archive, device, settings.overrides, settings.packages)


def parse_shard(shard: Shard, settings: Settings) -> tuple[str, bytes, list[str]]:
    """Its name, the content of its file, and a line for each bad input."""
    content, failures = io.BytesIO(), list[str]()
    with _LOCK, text_stream(content) as stream:
        predictor = _predictor(settings)
        answers = shard.job.answers(predictor, shard.inputs, settings.batch_size)
        shard.job.write(predictor, answers, stream, failures.append)
        stream.flush()
        return shard.name, content.getvalue(), failures

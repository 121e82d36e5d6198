"""The config's `distributed` setting.

AllenNLP builds the vocabulary first, and has each worker read a part of the data. Here a model
learns its labels as it is built, so each worker reads everything and builds the same one. The
loader then deals out the batches.
"""

import os
import socket
import sys
import tempfile
from typing import Any

import torch
import transformers
from allennlp.commands import train as stock
from allennlp.common import Params
from allennlp.common.checks import ConfigurationError
from allennlp.nn.parallel import DdpAccelerator, TorchDdpAccelerator
from overrides import overrides
from torch import distributed, multiprocessing

from semparse_models.compat.workers import MEETING_FILE
from semparse_models.errors import InputError, is_expected

KEYS = ("cuda_devices", "num_nodes", "primary_address", "primary_port", "ddp_accelerator")


@DdpAccelerator.register("multitask")
class MultitaskAccelerator(TorchDdpAccelerator):
    """Allows weights that a batch does not use, and keeps the weights' names unchanged."""

    def __init__(self, local_rank: int, world_size: int, cuda_device: int) -> None:
        places = {"local_rank": local_rank, "world_size": world_size, "cuda_device": cuda_device}
        super().__init__(find_unused_parameters=True, **places)

    @overrides(check_signature=False)
    def wrap_model(self, model: Any) -> Any:
        model, wrapped = super().wrap_model(model)
        wrapped.model.named_parameters = model.named_parameters
        return model, wrapped


def _meet_in(path: str) -> None:
    """Workers on one machine need no port that another machine can reach."""
    for variable in ("GLOO_SOCKET_IFNAME", "NCCL_SOCKET_IFNAME"):
        os.environ.setdefault(variable, socket.if_indextoname(1))  # The loopback interface.
    MEETING_FILE.set(path)


def _work(rank: int, errors: Any, meeting: str | None, arguments: dict[str, Any]) -> None:
    transformers.logging.disable_progress_bar()
    if "OMP_NUM_THREADS" not in os.environ:
        workers = len(arguments["distributed_device_ids"])
        torch.set_num_threads(max(torch.get_num_threads() // workers, 1))
    if meeting:
        _meet_in(meeting)
    try:
        stock._train_worker(rank, **arguments)
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception as error:
        if isinstance(error, ConfigurationError):
            error = InputError(error.message)
        if not is_expected(error):
            raise
        errors.put(error)
        sys.exit(2)
    distributed.destroy_process_group()


def train_workers(
    params: Params, folder: str, settings: dict[str, Any], node_rank: int, options: dict[str, Any]
) -> None:
    """Runs this machine's workers to their end. The first mistake that one meets is raised here."""
    devices, nodes = settings.get("cuda_devices"), settings.get("num_nodes", 1)
    if not isinstance(devices, list) or len(devices) * nodes < 2:
        raise InputError(
            "distributed.cuda_devices lists two or more GPUs, or -1 for each CPU worker"
        )
    if nodes > 1 and not {"primary_address", "primary_port"} <= settings.keys():
        raise InputError("several nodes need distributed.primary_address and .primary_port")
    if params["trainer"].get("type", "gradient_descent") in ("split_merge", "inside_outside"):
        raise InputError("a grammar is learned by one process; leave `distributed` out")
    arguments = options | {
        "params": params,
        "serialization_dir": folder,
        "node_rank": node_rank,
        "primary_addr": settings.get("primary_address"),
        "primary_port": settings.get("primary_port"),
        "world_size": len(devices) * nodes,
        "distributed_device_ids": devices,
        "distributed_params": Params({"ddp_accelerator": "multitask"} | settings),
    }
    errors = multiprocessing.get_context("spawn").SimpleQueue()
    with tempfile.TemporaryDirectory() as private:
        meeting = os.path.join(private, "meeting") if nodes == 1 else None
        try:
            multiprocessing.spawn(_work, (errors, meeting, arguments), len(devices))
        except (
            multiprocessing.ProcessExitedException,
            multiprocessing.ProcessRaisedException,
        ) as failure:
            if not errors.empty():
                raise errors.get() from None
            if isinstance(failure, multiprocessing.ProcessRaisedException):
                raise
            raise ChildProcessError(
                f"{failure}; --recover continues from the last checkpoint"
            ) from None

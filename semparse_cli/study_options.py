"""The flags that `sweep` and `reproduce` share."""

import argparse
from pathlib import Path

from semparse_cli.list_flags import JoinWithCommas
from semparse_cli.plugin_option import add_plugin_option
from semparse_experiments.sweeps.scheduling import Options
from semparse_models.errors import InputError


def add_study_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("-s", "--serialization-dir", metavar="DIR", required=True, type=Path)
    add("--systems", metavar="A,B", action=JoinWithCommas, help="those to run; default: all")
    add("--split", choices=("test", "dev"), default="test", help="with dev, no test set is scored")
    add("-o", "--overrides", default="", metavar="JSON", help="changes to every system's config")
    where = parser.add_mutually_exclusive_group().add_argument
    where("--workers", type=int, default=1, metavar="N", help="runs at once on this machine")
    where("--cluster", metavar="ADDRESS", help="use the workers of a Dask scheduler")
    device = parser.add_mutually_exclusive_group().add_argument
    device("--cuda-device", type=int, default=-1, metavar="N", help="for training and scoring")
    device("--gpus", metavar="A,B", action=JoinWithCommas, help="the workers take these in turn")
    add_plugin_option(parser)


def study_options(args: argparse.Namespace) -> Options:
    if args.gpus and args.cluster:
        raise InputError("--gpus goes with --workers; on a cluster, give --cuda-device")
    try:
        devices = tuple(map(int, args.gpus.split(","))) if args.gpus else (args.cuda_device,)
    except ValueError:
        raise InputError(f"--gpus takes numbers, as in 0,1, not {args.gpus!r}") from None
    return Options(
        systems=None if args.systems is None else args.systems.split(","),
        scores_test_sets=args.split == "test",
        workers=args.workers,
        cluster=args.cluster,
        devices=devices,
        packages=args.include_package,
    )

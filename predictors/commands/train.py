"""AllenNLP's `train`, which checks what it can of a config before any corpus is read."""

import argparse
import os
from typing import Any

from allennlp.commands import Subcommand
from allennlp.commands.train import Train, train_model_from_args
from allennlp.common import Params
from overrides import overrides

from semparse_models.decoders.decoder import Decoder, TreeDecoder
from semparse_models.errors import InputError
from semparse_models.losses.loss import Loss

_NEEDING_NO_DATA = {"decoder": Decoder, "tree_decoder": TreeDecoder, "loss": Loss}


@Subcommand.register("train", exist_ok=True)
class CheckAndTrain(Train):
    @overrides(check_signature=False)
    def add_subparser(self, parser: Any) -> argparse.ArgumentParser:
        subparser: argparse.ArgumentParser = super().add_subparser(parser)
        subparser.set_defaults(func=_train)
        return subparser


def _train(args: argparse.Namespace) -> None:
    model = Params.from_file(args.param_path, args.overrides).as_dict(quiet=True).get("model")
    if isinstance(model, dict) and model.get("type") == "joint_parser":
        for key, base in _NEEDING_NO_DATA.items():
            if isinstance(model.get(key), dict):
                base.from_params(Params(model[key], f"model.{key}."))
        archive = isinstance(model.get("pruner"), dict) and model["pruner"].get("archive")
        if archive and not os.path.exists(os.path.expanduser(archive)):
            raise InputError("no such archive", archive)
    train_model_from_args(args)

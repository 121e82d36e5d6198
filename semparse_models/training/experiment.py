"""What a whole training config is built into."""

import os
from functools import wraps
from pathlib import Path
from typing import Any

from allennlp.commands.train import TrainModel
from overrides import overrides

from semparse_models.archives.readers import without_limits
from semparse_models.compat.workers import ignoring_other_workers, rank_and_count
from semparse_models.models.parser import Parser


@TrainModel.register("default", constructor="from_partial_objects", exist_ok=True)
class Experiment(TrainModel):
    """AllenNLP saves the corpora's vocabulary. This adds the model's labels and files."""

    def __init__(self, **arguments: Any) -> None:
        super().__init__(**arguments)
        rank, _ = rank_and_count()
        is_first_on_its_machine = rank % int(os.environ.get("ALLENNLP_PROCS_PER_NODE", 1)) == 0
        if isinstance(self.model, Parser) and is_first_on_its_machine:
            self.model.save_files(Path(self.serialization_dir, "vocabulary"))

    @classmethod
    # AllenNLP reads a config's keys off the signature, which `wraps` keeps.
    @wraps(TrainModel.from_partial_objects.__func__)
    def from_partial_objects(cls, **settings: Any) -> TrainModel:
        if settings.get("validation_dataset_reader") is None:
            settings["validation_dataset_reader"] = without_limits(settings["dataset_reader"])
        return super().from_partial_objects(**settings)

    @overrides(check_signature=False)
    def finish(self, metrics: dict[str, Any]) -> None:
        with ignoring_other_workers():  # Only the first worker scores a test set.
            super().finish(metrics)

"""Each run's predictions, which are kept in its folder, and their scores."""

import hashlib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from predictors.files.job import BATCH_SIZE
from predictors.inputs import Failure
from predictors.loading import open_predictor
from semparse_experiments.kinds import KINDS, Settings
from semparse_experiments.pairing import ontology_for, pair_task
from semparse_experiments.sweeps.runs import Run
from semparse_models.errors import InputError
from semparse_models.files import atomic_write
from semparse_models.formats import jsonl
from semparse_models.formats.codecs import read_documents
from semparse_models.formats.source import Source
from semparse_models.metrics.frames import FrameMetric
from semparse_models.metrics.significance import Counts, sentence_counts

#: The paper's tasks, each with the kind of its official scorer.
_KINDS = {"frames": "frames", "dm": "sdp"}

_ontology = cache(ontology_for)


class Scores(NamedTuple):
    """The official figures, and each sentence's part in them."""

    figures: dict[str, float]
    counts: Counts


class Corpus(NamedTuple):
    """`task` is `frames` or `dm`."""

    task: str
    source: Source

    def predictions(self, folder: Path) -> Path:
        """Corpora may share a name, so the file's has a little of the path's hash too."""
        mark = hashlib.sha256(bytes(self.source.path.resolve())).hexdigest()[:6]
        name = "framenet" if self.task == "frames" else self.source.path.name
        return folder / ".".join(filter(None, (name, self.source.selector, mark, "jsonl")))

    def predict(self, run: Run, device: int) -> None:
        predictor = open_predictor(str(run.archive), device)
        format_name = "jsonl" if self.source.has_json_name else KINDS[_KINDS[self.task]].format
        gold = read_documents(self.source, format_name)
        with atomic_write(self.predictions(run.folder)) as stream:
            for answer in predictor.stream(gold, BATCH_SIZE, predictor.select([self.task])):
                if isinstance(answer, Failure):
                    raise InputError(answer.error.problem, str(self.source))
                jsonl.write([answer], stream)

    def score(self, folder: Path) -> Scores:
        """For frames, the figures include the F1 by the rules of the authors' scorer."""
        kind = _KINDS[self.task]
        ontology = _ontology(kind, self.source, None)
        scorer = KINDS[kind].new_scorer(Settings(ontology))
        pairs = pair_task(kind, self.source, Source(self.predictions(folder))).pairs
        counts = sentence_counts(scorer, pairs)
        figures = scorer.results()
        if ontology.roles:
            authors_scorer = FrameMetric(ontology, any_frame=True, each_piece=True)
            for gold, system in pairs:
                authors_scorer.add(gold, system)
            figures["authors_f1"] = authors_scorer.results()["f1"]
        return Scores(figures, counts)


class Predictions:
    """The paper's `Scorer`. It only predicts, and the tables score what it wrote."""

    def _missing(self, run: Run, data_set: str) -> list[Corpus]:
        paths = run.data_sets[data_set]
        corpora = [Corpus(task, Source.parse(paths[task])) for task in _KINDS if task in paths]
        return [corpus for corpus in corpora if not corpus.predictions(run.folder).exists()]

    def is_scored(self, run: Run, data_set: str) -> bool:
        return not self._missing(run, data_set)

    def score(self, run: Run, data_set: str, device: int) -> None:
        for corpus in self._missing(run, data_set):
            corpus.predict(run, device)

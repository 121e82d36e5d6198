"""Each run's predictions, which are kept beside it, and their scores."""

import hashlib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from predictors.files.job import BATCH_SIZE
from predictors.inputs import Failure
from predictors.loading import open_predictor
from semparse_cli.output import results_to
from semparse_cli.paper.runs import ARCHIVE
from semparse_experiments.pairing import ontology_for, pair_sentences, scorer_for
from semparse_models.errors import InputError
from semparse_models.formats import jsonl
from semparse_models.formats.codecs import read_documents
from semparse_models.formats.source import Source
from semparse_models.metrics.frames import FrameMetric
from semparse_models.metrics.significance import Counts, sentence_counts

_ontology = cache(ontology_for)


class Corpus(NamedTuple):
    """`kind` is `frames` or `sdp`."""

    kind: str
    source: Source

    def _predictions(self, run: Path, device: int) -> Path:
        """Corpora may share a name, so the file's has a little of the path's hash too."""
        mark = hashlib.sha256(bytes(self.source.path.resolve())).hexdigest()[:6]
        name = "framenet" if self.kind == "frames" else self.source.path.name
        path = run / ".".join(filter(None, (name, self.source.selector, mark, "jsonl")))
        if not path.exists():
            predictor = open_predictor(str(run / ARCHIVE), device)
            task, codec = ("frames", "framenet") if self.kind == "frames" else ("dm", "sdp")
            gold = read_documents(self.source, "jsonl" if self.source.has_json_name else codec)
            with results_to(str(path)) as stream:
                for answer in predictor.stream(gold, BATCH_SIZE, predictor.select([task])):
                    if isinstance(answer, Failure):
                        raise InputError(answer.error.problem, str(self.source))
                    jsonl.write([answer], stream)
        return path

    def score(self, run: Path, device: int) -> tuple[dict[str, float], Counts]:
        """The official figures and each sentence's part in them, and the authors' F1 for frames."""
        ontology = _ontology(self.source, None) if self.kind == "frames" else None
        scorer = scorer_for(self.kind, ontology, gold_tags=True)
        pairs = pair_sentences(self.kind, self.source, Source(self._predictions(run, device)))
        counts = sentence_counts(scorer, pairs)
        figures = scorer.results()
        if ontology is not None:
            authors_scorer = FrameMetric(ontology, any_frame=True, each_piece=True)
            for gold, system in pairs:
                authors_scorer.add(gold, system)
            figures["authors_f1"] = authors_scorer.results()["f1"]
        return figures, counts

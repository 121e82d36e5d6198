"""Trees from a grammar alone, with no neural scores."""

from overrides import overrides

from semparse_models.errors import InputError
from semparse_models.grammar.parser import GrammarParser
from semparse_models.metrics.brackets import BracketMetric
from semparse_models.modules.batch import EncodedBatch
from semparse_models.structures import Sentence
from semparse_models.tasks.task import Metric, Parses, Task
from semparse_models.tasks.trees.task import REPORTED


class _FallbackCountingMetric:
    """evalb's figures, and the share of sentences for which the grammar derives no tree."""

    def __init__(self) -> None:
        self._brackets = BracketMetric(gold_tags=True)
        self._sentences = self._fallbacks = 0

    def add(self, gold: Sentence, system: Sentence) -> None:
        self._brackets.add(gold, system)
        self._sentences += 1
        self._fallbacks += bool(system.tree and system.tree.is_fallback)

    def results(self) -> dict[str, float]:
        return self._brackets.results() | {"fallback_share": self._fallbacks / self._sentences}


class GrammarTask(Task):
    """The one task of a `grammar_parser`, which sets its `parser` once there is a grammar."""

    standard_name = "trees"
    reported = (*REPORTED, "fallback_share")

    parser: GrammarParser | None = None

    @overrides
    def new_metric(self) -> Metric:
        return _FallbackCountingMetric()

    @overrides
    def parse(self, batch: EncodedBatch) -> Parses:
        if self.parser is None:
            remedy = "train it with split_merge or inside_outside"
            raise InputError(f"the model has no grammar; {remedy}")
        return Parses(self.parser.annotate(batch.sentences))

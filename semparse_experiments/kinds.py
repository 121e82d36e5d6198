"""The kinds of annotation that `score` and `analyze` take. A new kind is one entry in `KINDS`."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Protocol

from semparse_models.errors import InputError
from semparse_models.formats import json_annotations
from semparse_models.formats.codecs import MAIN_TASK
from semparse_models.formats.json_dependencies import dependency_tree_from_json
from semparse_models.metrics import breakdown
from semparse_models.metrics.brackets import BracketMetric
from semparse_models.metrics.dependencies import DependencyMetric, on_gold_words
from semparse_models.metrics.end_to_end import TargetMetric
from semparse_models.metrics.frames import FrameMetric
from semparse_models.metrics.graphs import GraphMetric
from semparse_models.metrics.propbank import FactualityMetric, PropBankMetric, has_role_annotation
from semparse_models.metrics.spans import SpanMetric
from semparse_models.metrics.tally import Tally
from semparse_models.structures import Ontology, Sentence
from semparse_models.text.words import composed


class Metric(Protocol):
    def add(self, gold: Sentence, system: Sentence) -> None: ...

    def results(self) -> dict[str, float]: ...


class Scorer(Metric, Protocol):
    """A metric whose main figure is the F1 of its `headline`."""

    @property
    def headline(self) -> Tally: ...


@dataclass(frozen=True)
class Settings:
    """What some kinds' scorers take. docs/commands.md explains the flags of the same names."""

    ontology: Ontology = field(default_factory=Ontology)
    any_frame: bool = False
    each_piece: bool = False
    gold_tags: bool = False


def _with_as_many_tokens(gold: Sentence, system: Sentence) -> Sentence | None:
    return system if len(system) == len(gold) else None


def _on_gold_text(gold: Sentence, system: Sentence) -> Sentence | None:
    """The system's sentence with its offsets into the gold text, or `None` if the texts differ.

    Frames are compared by their characters, so both sentences must count in the same text.
    """
    if list(map(composed, system.words)) == list(map(composed, gold.words)):
        return replace(system, text=gold.text, words=gold.words, starts=gold.starts)
    if system.text.strip() != gold.text.strip():
        return None
    gold_indent = len(gold.text) - len(gold.text.lstrip())
    system_indent = len(system.text) - len(system.text.lstrip())
    starts = tuple(start + gold_indent - system_indent for start in system.starts)
    return replace(system, text=gold.text, starts=starts)


def _proposition_metrics(scorer: Scorer, gold: Sequence[Sentence]) -> list[Metric]:
    """A gold file may have roles, ratings of factuality or both, and is scored on what it has."""
    has_ratings = any(
        proposition.factuality is not None
        for sentence in gold
        for proposition in sentence.propositions or ()
    )
    has_roles = any(map(has_role_annotation, gold))
    if not has_roles and not has_ratings:
        raise InputError("the propositions here have no roleset, argument or factuality to score")
    metrics: list[Metric] = [scorer] if has_roles else []
    if has_ratings:
        metrics.append(FactualityMetric())
    return metrics


class Kind(NamedTuple):
    #: A line for the command's help, which names the official scorer.
    summary: str
    #: What a sentence has, as in "no sentence here has a tree".
    noun: str
    #: Its own format, among the codecs.
    format: str
    new_scorer: Callable[[Settings], Scorer]
    #: The flags of `score` that only some kinds have.
    options: Sequence[str] = ()
    #: All that `score` reports, given the scorer and the gold sentences.
    metrics: Callable[[Scorer, Sequence[Sentence]], list[Metric]] = lambda scorer, _: [scorer]
    #: Given the gold sentences and a system's, the system's cut as the gold ones are.
    resegmented: Callable[[list[Sentence], list[Sentence]], list[Sentence]] = lambda _, own: own
    #: Given a gold sentence and a system's, what the scorer takes, or `None` if they differ.
    aligned: Callable[[Sentence, Sentence], Sentence | None] = _with_as_many_tokens
    #: If its task may have another name: the record for the JSON under that name.
    from_json: Callable[[Any, Sentence], Any] | None = None
    #: A sentence's labels by their places, which tell several tasks of this kind apart.
    labels: Callable[[Sentence], Mapping[Hashable, str]] = lambda _: {}
    #: Its heading in the report of `analyze`. A kind with none has no report.
    title: str | None = None
    #: Which of `breakdown.confusions` that report has.
    confusions: Sequence[str] = ()
    #: Whether that report also breaks down errors, lengths of arguments and calibration.
    has_breakdown: bool = False

    @property
    def task(self) -> str:
        """The usual name of its task, under which its format and its scorer have the annotation."""
        return MAIN_TASK[self.format]


KINDS = {
    "frames": Kind(
        "SemEval-2007: exact frames and spans",
        "frame",
        "framenet",
        lambda settings: FrameMetric(
            settings.ontology, any_frame=settings.any_frame, each_piece=settings.each_piece
        ),
        options=("ontology", "any_frame", "each_piece"),
        metrics=lambda scorer, _: [scorer, TargetMetric()],
        aligned=_on_gold_text,
        title="Frames",
        confusions=("frames", "roles"),
        has_breakdown=True,
    ),
    "sdp": Kind(
        "SemEval-2015: labelled dependencies with tops",
        "graph",
        "sdp",
        lambda _: GraphMetric(),
        from_json=json_annotations.graph_from_json,
        labels=breakdown.arc_labels,
        title="Semantic dependencies",
        confusions=("arcs",),
    ),
    "brackets": Kind(
        "evalb with COLLINS.prm",
        "tree",
        "brackets",
        lambda settings: BracketMetric(settings.gold_tags),
        options=("gold_tags",),
        aligned=lambda _, system: system,  # The scorer counts those that differ, and goes on.
        from_json=json_annotations.tree_from_json,
        labels=breakdown.phrase_labels,
        title="Trees",
        confusions=("phrases",),
    ),
    "propbank": Kind(
        "CoNLL-2005's srl-eval.pl; also predicates, rolesets and factuality",
        "proposition",
        "propbank",
        lambda _: PropBankMetric(),
        metrics=_proposition_metrics,
    ),
    "dependencies": Kind(
        "Universal Dependencies' eval.py: LAS, UAS and UPOS",
        "dependency tree",
        "conllu",
        lambda _: DependencyMetric(),
        resegmented=on_gold_words,
        from_json=dependency_tree_from_json,
        labels=breakdown.relation_labels,
        title="Syntactic dependencies",
        confusions=("relations",),
    ),
    "spans": Kind(
        "conlleval and seqeval: whole spans with their labels",
        "list of spans",
        "columns",
        lambda _: SpanMetric(),
        options=("labels",),
        from_json=json_annotations.spans_from_json,
        labels=breakdown.span_labels,
        title="Spans",
        confusions=("spans",),
    ),
}

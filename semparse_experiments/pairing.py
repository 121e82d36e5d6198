"""Pairs the sentences and the tasks of a gold file with a system's."""

import logging
from typing import NamedTuple

from semparse_experiments.kinds import KINDS
from semparse_experiments.scored_files import ScoredFile, all_sentences, first_character
from semparse_models.errors import InputError, located
from semparse_models.formats.corpora.ontology import read_ontology
from semparse_models.formats.corpora.propbank import has_propbank_name
from semparse_models.formats.source import Source
from semparse_models.formats.suffixes import format_of
from semparse_models.metrics.tally import ratio
from semparse_models.structures import Ontology, Sentence

logger = logging.getLogger(__name__)

#: A system's task is preferred to one with the gold task's name if the share of its labels that the
#: gold file has too is greater by this much.
_CLEARLY_CLOSER = 0.1

Pairs = list[tuple[Sentence, Sentence]]


class PairedTask(NamedTuple):
    """`name` is what the files call the task. In `pairs`, its annotation has the usual name."""

    name: str
    pairs: Pairs


def ontology_for(kind: str, gold: Source, ontology_path: str | None) -> Ontology:
    """The ontology that the user named, or else FrameNet's if `gold` is a release.

    It is empty if this kind's scorer needs none.
    """
    if "ontology" not in KINDS[kind].options:
        return Ontology()
    if ontology_path is None and not gold.path.is_dir():
        raise InputError("give --ontology: the score depends on which roles are core")
    return read_ontology((Source.parse(ontology_path) if ontology_path else gold).path)


def _own_format(source: Source) -> str | None:
    """The format of a file or a folder, or `None` if it is JSON."""
    if source.path.is_dir():
        return "framenet" if (source.path / "frame").is_dir() else "brackets"
    if has_propbank_name(source.path):
        return "brackets"
    if source.has_json_name or (first := first_character(source)) == "{":
        return None
    by_name = format_of(source.path, [kind.format for kind in KINDS.values()])
    return by_name or {"<": "framenet", "(": "brackets"}.get(first, "sdp")


def tasks_in(source: Source) -> dict[str, str]:
    """The kind of each task in a file or a folder that `analyze` has a report for, by its name."""
    if own := _own_format(source):
        return {kind.task: name for name, kind in KINDS.items() if kind.format == own}
    sentences = all_sentences(source, "jsonl")
    return {
        task: name
        for name, kind in KINDS.items()
        if kind.title
        for task in ScoredFile(kind, source, sentences).tasks
    }


def _gold_task(gold: ScoredFile, system: ScoredFile, wanted: str | None) -> str:
    """Only JSON names its tasks, so a gold file's one task stands for any that the system has."""
    if wanted and (gold.has(wanted) or not system.has(wanted) or len(gold.tasks) > 1):
        return wanted
    shared = [task for task in gold.tasks if task in system.tasks] or gold.tasks
    if len(shared) > 1 and gold.kind.task not in shared:
        problem = f"this has the tasks {', '.join(shared)}; choose one with --task"
        raise InputError(problem, str(gold.source))
    return shared[0] if shared else gold.kind.task


def _system_task(gold: ScoredFile, system: ScoredFile, gold_task: str, wanted: str | None) -> str:
    """The task that was asked for, or has the gold one's name, or else has the gold labels."""
    if wanted and system.has(wanted):
        return wanted
    if not system.tasks or (len(gold.tasks) > 1 and system.has(gold_task)):
        return gold_task
    if len(system.tasks) == 1:
        return system.tasks[0]
    gold_labels = set(gold.labels(gold_task))

    def closeness(task: str) -> float:
        labels = system.labels(task)
        share = ratio(sum(label in gold_labels for label in labels), len(labels))
        return share + _CLEARLY_CLOSER * (task == gold_task)

    closest = max(system.tasks, key=closeness)
    others = ", ".join(task for task in system.tasks if task != closest)
    logger.info("%s: scoring the task %s; --task can choose %s", system.source, closest, others)
    return closest


def pair_task(kind_name: str, gold: Source, system: Source, task: str | None = None) -> PairedTask:
    """Each gold sentence that has this kind of annotation, with the system's at its position.

    `task` chooses among several tasks of this kind.
    """
    kind = KINDS[kind_name]
    gold_file = ScoredFile.read(kind, gold)
    system_file = ScoredFile.read(kind, system, len(gold_file.sentences))
    gold_task = _gold_task(gold_file, system_file, task)
    gold_sentences = gold_file.as_scored(gold_task)
    system_task = _system_task(gold_file, system_file, gold_task, task)
    with located(str(system)):
        system_sentences = kind.resegmented(gold_sentences, system_file.as_scored(system_task))
    if len(gold_sentences) != len(system_sentences):
        raise InputError(
            f"this has {len(system_sentences):,} sentences, and {gold} has "
            f"{len(gold_sentences):,}; both must hold the same sentences in the same order",
            str(system),
        )
    pairs = []
    by_position = zip(gold_sentences, system_sentences, strict=True)
    for number, (gold_sentence, system_sentence) in enumerate(by_position, start=1):
        if gold_sentence.annotation(kind.task) is None:
            continue
        if (aligned := kind.aligned(gold_sentence, system_sentence)) is None:
            raise InputError(
                f"sentence {number} is {system_sentence.text[:60]!r} ({len(system_sentence)} "
                f"tokens), and in {gold} it is {gold_sentence.text[:60]!r} "
                f"({len(gold_sentence)} tokens)",
                str(system),
            )
        pairs.append((gold_sentence, aligned))
    return PairedTask(gold_task if system_task == kind.task else system_task, pairs)

"""A user's model, with a shipped one that supplies the tasks which it lacks."""

from collections.abc import Collection, Sequence
from typing import Any

from overrides import overrides
from torch import nn

from semparse_models.archives.loading import open_archive
from semparse_models.models.parser import Parser
from semparse_models.structures import Sentence


class Supplemented(Parser):
    """Each model encodes the sentences for itself, and only if one of its tasks is wanted.

    `supplied` names the tasks that are taken from the `supplement`.
    """

    def __init__(self, own: Parser, supplement: Parser, supplied: Collection[str]) -> None:
        super().__init__(own.vocab if own.vocab.ontology.roles else supplement.vocab)
        self.models = nn.ModuleList([own, supplement])
        self.tasks = own.tasks | {name: supplement.tasks[name] for name in supplied}
        passes = [(own, set(own.tasks)), (supplement, set(supplied))]
        last = {name for name, task in self.tasks.items() if task.parses_last}
        self._passes = sorted(passes, key=lambda each: bool(last & each[1]))

    @classmethod
    def by_archive(cls, own: Parser, archive: str, supplied: Collection[str]) -> Parser:
        """The archive's model is put on the same device."""
        device = next(own.parameters()).device
        supplement = open_archive(archive, -1 if device.type == "cpu" else device.index).model
        return cls(own, supplement.eval(), supplied)

    @overrides(check_signature=False)
    def parse(
        self, sentences: Sequence[Sentence], tasks: Collection[str] | None = None, *options: Any
    ) -> list[Sentence]:
        for model, own_tasks in self._passes:
            if wanted := own_tasks.intersection(tasks or self.tasks):
                sentences = model.parse(sentences, wanted, *options)
        return list(sentences)

    @overrides
    def _second_steps(self, sentences: list[Sentence], names: Collection[str]) -> list[Sentence]:
        """Both models may have a task of one name. Only the one that made a summary can read it."""
        for model, own_tasks in self._passes:
            sentences = model._second_steps(sentences, own_tasks.intersection(names))
        return sentences

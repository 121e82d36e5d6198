"""The trainers of a `grammar_parser`. Each works in stages, and `--recover` skips finished ones."""

import json
import logging
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from allennlp.common import Tqdm
from allennlp.common.checks import ConfigurationError
from allennlp.data import DataLoader
from allennlp.models import Model
from allennlp.training import Trainer
from overrides import overrides

from semparse_models.archives.format import RUN_WEIGHTS
from semparse_models.data.sentence_field import sentence_of
from semparse_models.errors import InputError
from semparse_models.files import atomic_write_path
from semparse_models.grammar.cky.batches import Problem
from semparse_models.grammar.grammar import Grammar
from semparse_models.grammar.learning import inside_outside
from semparse_models.grammar.learning.estimation import Smoothing
from semparse_models.grammar.learning.split_merge import Schedule, SplitMerge
from semparse_models.grammar.learning.treebank import Treebank
from semparse_models.grammar.normal_form import MarkovOrder
from semparse_models.grammar.storage import load_grammars, save_grammars
from semparse_models.models.cores import share_cores
from semparse_models.models.grammar_model import GrammarModel
from semparse_models.tasks.grammar.task import GrammarTask
from semparse_models.training.checkpoints import save_whole

logger = logging.getLogger(__name__)

Figures = dict[str, Any]
_VALIDATION_F1 = f"validation_{GrammarTask.standard_name}_f1"


def _require(**conditions: bool) -> None:
    for name, holds in conditions.items():
        if not holds:
            raise ConfigurationError(f"trainer.{name} is out of range; see docs/grammars.md")


class _GrammarTrainer(Trainer):
    def __init__(
        self,
        serialization_dir: str,
        model: Model,
        data_loader: DataLoader,
        validation_data_loader: DataLoader | None,
    ) -> None:
        super().__init__(serialization_dir, cuda_device=-1)
        if not isinstance(model, GrammarModel):
            raise ConfigurationError("this trainer needs a model of type grammar_parser")
        self._model, self._folder = model, Path(serialization_dir)
        self._validation = validation_data_loader
        self._sentences = [sentence_of(instance) for instance in data_loader.iter_instances()]
        self._seed = torch.initial_seed()
        share_cores()

    def _validated(self, grammars: Sequence[Grammar]) -> Figures:
        self._model.use(grammars)
        if self._validation is None:
            return {}
        for batch in self._validation:
            self._model(**batch)
        return {f"validation_{key}": value for key, value in self._model.get_metrics(True).items()}

    def _stage(
        self, name: str, work: Callable[[], tuple[Grammar, Figures]]
    ) -> tuple[Grammar, Figures]:
        """The figures are written last, and mark the stage as finished."""
        stem = name.replace(", ", "_").replace(" ", "_")
        stored, record = self._folder / f"{stem}.safetensors", self._folder / f"metrics_{stem}.json"
        if record.exists() and stored.exists():
            logger.info("%s: recovered", name)
            return load_grammars(stored)[0], json.loads(record.read_bytes())
        grammar, figures = work()
        save_grammars([grammar], stored)
        with atomic_write_path(record) as temporary:
            temporary.write_text(json.dumps(figures, indent=2))
        logger.info(
            "%s: %s", name, ", ".join(f"{key} {value:.8g}" for key, value in figures.items())
        )
        return grammar, figures

    def _keep(self, grammars: Sequence[Grammar]) -> None:
        self._model.use(grammars)
        self._model.save_files(self._folder / "vocabulary")
        save_whole(self._model.state_dict(), self._folder / RUN_WEIGHTS)


@Trainer.register("split_merge")
class SplitMergeTrainer(_GrammarTrainer):
    """See docs/grammars.md. With no cycle, it reads a PCFG off the trees."""

    def __init__(
        self,
        serialization_dir: str,
        model: Model,
        data_loader: DataLoader,
        validation_data_loader: DataLoader | None = None,
        cycles: int = 4,
        grammars: int = 1,
        parents: int = 0,
        siblings: int = 0,
        split_steps: int = Schedule.split_steps,
        merge_steps: int = Schedule.merge_steps,
        smooth_steps: int = Schedule.smooth_steps,
        merge_share: float = Schedule.merge_share,
        rule_smoothing: float = Smoothing.rules,
        word_smoothing: float = Smoothing.words,
        signature_smoothing: float = Smoothing.signature,
    ) -> None:
        super().__init__(serialization_dir, model, data_loader, validation_data_loader)
        _require(
            cycles=0 <= cycles <= 8,
            grammars=grammars >= 1,
            parents=parents >= 0,
            siblings=siblings >= 0,
            split_steps=split_steps >= 1,
            merge_steps=merge_steps >= 1,
            smooth_steps=smooth_steps >= 1,
            merge_share=0 <= merge_share <= 1,
            rule_smoothing=0 <= rule_smoothing <= 0.5,
            word_smoothing=0 <= word_smoothing <= 0.5,
            signature_smoothing=signature_smoothing >= 0,
        )
        self._cycles, self._grammars, self._order = cycles, grammars, MarkovOrder(parents, siblings)
        smoothing = Smoothing(rule_smoothing, word_smoothing, signature_smoothing)
        self._schedule = Schedule(split_steps, merge_steps, smooth_steps, merge_share, smoothing)

    def _figures(self, grammar: Grammar, likelihood: float) -> tuple[Grammar, Figures]:
        figures = {"log_likelihood": likelihood, "states": len(grammar.states)}
        return grammar, figures | self._validated([grammar])

    def _cycle(self, learner: SplitMerge, last: Grammar, member: int) -> tuple[Grammar, Figures]:
        name = f"grammar {member}, cycle {last.cycles + 1}"

        def work() -> tuple[Grammar, Figures]:
            random = np.random.default_rng([self._seed, member, last.cycles])
            with Tqdm.tqdm(total=self._schedule.steps, desc=name, unit="step") as progress:

                def on_step(likelihood: float) -> None:
                    progress.set_postfix_str(f"log likelihood {likelihood:,.0f}", refresh=False)
                    progress.update()

                found = learner.cycle(last, random, on_step)
            return self._figures(*found)

        return self._stage(name, work)

    @overrides
    def train(self) -> Figures:
        """Each grammar is its cycle with the best development F1, or else its last."""
        trees = [sentence.tree for sentence in self._sentences if sentence.tree]
        learner = SplitMerge(Treebank(trees, self._order), self._schedule)
        first = self._stage("treebank grammar", lambda: self._figures(*learner.first()))
        kept = []
        for member in range(1, self._grammars + 1):
            best = last = first
            for _ in range(self._cycles):
                last = self._cycle(learner, last[0], member)
                best = max(last, best, key=lambda stage: stage[1].get(_VALIDATION_F1, 0))
            kept.append(best)
        grammars = [grammar for grammar, _ in kept]
        figures = kept[0][1] if len(kept) == 1 else self._validated(grammars)
        self._keep(grammars)
        return {"cycles": [grammar.cycles for grammar in grammars], **figures}


@Trainer.register("inside_outside")
class InsideOutsideTrainer(_GrammarTrainer):
    """See docs/grammars.md. It starts from the model's grammar, or else from a random one."""

    def __init__(
        self,
        serialization_dir: str,
        model: Model,
        data_loader: DataLoader,
        validation_data_loader: DataLoader | None = None,
        steps: int = 10,
        prior: float = 0.0,
        phrases: int = 10,
        tags: int = 20,
    ) -> None:
        super().__init__(serialization_dir, model, data_loader, validation_data_loader)
        _require(steps=steps >= 1, prior=prior >= 0, phrases=phrases >= 1, tags=tags >= 1)
        self._steps, self._prior, self._sizes = steps, prior, (phrases, tags)
        self._problems = [Problem(sentence.words) for sentence in self._sentences]

    def _step(self, grammar: Grammar, start: Grammar, source: Grammar) -> tuple[Grammar, Figures]:
        counts = self._model.decoder.parser([grammar]).expectations.counts(self._problems)
        derived = counts.log_weights[counts.log_weights > -np.inf]
        if not len(derived):
            raise InputError("the grammar derives none of the training sentences")
        grammar = inside_outside.reestimated(grammar, counts, start, self._prior)
        figures = {"log_likelihood": derived.sum(), "left_out": len(self._problems) - len(derived)}
        return grammar, figures | self._validated([grammar.with_signatures(source.lexicon)])

    @overrides
    def train(self) -> Figures:
        """A step's likelihood is that of the grammar before it."""
        random = np.random.default_rng(self._seed)
        given = self._model.decoder.grammars[:1] or [
            inside_outside.random_grammar(self._problems, *self._sizes, random)
        ]
        source, figures = self._stage("start", lambda: (given[0], {"states": len(given[0].states)}))
        grammar = start = inside_outside.with_words_of(source, self._problems)
        for step in Tqdm.tqdm(range(1, self._steps + 1), unit="step"):
            grammar, figures = self._stage(
                f"step {step}", partial(self._step, grammar, start, source)
            )
        self._keep([grammar.with_signatures(source.lexicon)])
        return figures

"""Decides between an added frame and a model's old ones, on the words that they share.

A few dozen examples cannot move the frame scorer, which never had to tell "recalled the toys" from
"recalled her childhood", without spoiling what it knows. So each added frame has a gate: a logistic
regression on the vectors of the target and of its sentence. Where every gate is shut, the word is
analysed as it was before the frames were added.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from semparse_models.modules.batch import EncodedBatch, PlacedSentence
from semparse_models.structures import Frame
from semparse_models.tasks.frames.inventory import Sense
from semparse_models.text.lexicon import Lexicon, fits_tags

#: How strongly a gate's weights are drawn to zero, for features whose mean length is 1.
_PENALTY = 1e-3
#: A gate is open where the chance of its frame is above this.
_OPEN = 0.5


class _Question(NamedTuple):
    """Whether a target has an added sense."""

    placed: PlacedSentence
    target: tuple[int, ...]
    sense: Sense

    @property
    def is_marked(self) -> bool:
        frames = self.placed.sentence.frames or ()
        return any(
            (frame.target, frame.name) == (self.target, self.sense.frame) for frame in frames
        )

    @property
    def fits_tags(self) -> bool:
        return fits_tags(self.placed.sentence, self.target, self.sense.unit or "")


def _features(tokens: Tensor, question: _Question) -> Tensor:
    sentence, start = question.placed
    vectors = tokens[start : start + len(sentence)]
    return torch.stack([vectors[list(question.target)].mean(dim=0), vectors.mean(dim=0)])


def _regress(features: Tensor, is_marked: Tensor) -> tuple[Tensor, Tensor]:
    """The weights and the bias, from (examples, 2, dim) features. Both answers weigh the same."""
    mean = features.mean(dim=0)
    spread = (features - mean).square().sum(dim=2, keepdim=True).mean(dim=0).sqrt().clamp(min=1e-6)
    standardised = ((features - mean) / spread).flatten(1)
    balance = torch.where(is_marked, 1 / is_marked.sum(), 1 / (~is_marked).sum())
    weights = standardised.new_zeros(standardised.shape[1], requires_grad=True)
    bias = standardised.new_zeros((), requires_grad=True)
    optimizer = torch.optim.LBFGS([weights, bias], max_iter=200, line_search_fn="strong_wolfe")

    def objective() -> Tensor:
        optimizer.zero_grad()
        value = _PENALTY * weights.square().sum() + functional.binary_cross_entropy_with_logits(
            standardised @ weights + bias, is_marked.to(weights), balance, reduction="sum"
        )
        value.backward()
        return value

    optimizer.step(objective)
    for_raw_features = weights.detach().view_as(mean) / spread
    return for_raw_features, bias.detach() - (for_raw_features * mean).sum()


class Gates(nn.Module):
    """`added` maps lexical units, whose words the model knew, to the frames that they gained."""

    def __init__(self, added: Mapping[str, Sequence[str]], language: str, input_dim: int) -> None:
        super().__init__()
        self._added = added
        self._lexicon = Lexicon(added, language)
        self.frames = sorted({frame for frames in added.values() for frame in frames})
        # A gate starts open, and stays so if its frame has no example.
        self.weights = nn.Parameter(torch.zeros(len(self.frames), 2, input_dim))
        self.bias = nn.Parameter(torch.full((len(self.frames),), 4.0))

    def _questions(self, placed: PlacedSentence) -> list[_Question]:
        matches = self._lexicon.matches(placed.sentence.words, separated=True)
        return [
            _Question(placed, target, Sense(unit, frame))
            for target, units in matches.items()
            for unit in units
            for frame in self._added[unit]
        ]

    def _examples(self, batch: EncodedBatch) -> list[_Question]:
        """An unmarked word is a negative example, unless its sentence is only partly marked."""
        return [
            question
            for placed in batch.placed
            for question in self._questions(placed)
            if question.is_marked or not placed.sentence.partial
        ]

    def _log_odds(self, batch: EncodedBatch, questions: Sequence[_Question]) -> Tensor:
        features = torch.stack([_features(batch.tokens, question) for question in questions])
        rows = [self.frames.index(question.sense.frame) for question in questions]
        return (features * self.weights[rows]).sum(dim=(1, 2)) + self.bias[rows]

    def _chances(self, batch: EncodedBatch, questions: Sequence[_Question]) -> list[float]:
        return batch.scores(self._log_odds, questions).sigmoid().tolist() if questions else []

    def fit(self, batches: Iterable[EncodedBatch], frames: Iterable[str]) -> None:
        """Sets these frames' gates from sentences in which they are marked."""
        examples = [
            (question.sense.frame, _features(batch.tokens.detach(), question), question.is_marked)
            for batch in batches
            for question in self._examples(batch)
        ]
        for frame in frames:
            if of_frame := [example for example in examples if example[0] == frame]:
                _, features, is_marked = zip(*of_frame, strict=True)
                answers = torch.tensor(is_marked, device=self.bias.device)
                weights, bias = _regress(torch.stack(features), answers)
                row = self.frames.index(frame)
                self.weights.data[row], self.bias.data[row] = weights, bias

    def loss(self, batch: EncodedBatch, frames: Collection[str]) -> Tensor:
        """It keeps these frames' gates right while the encoder learns."""
        examples = [each for each in self._examples(batch) if each.sense.frame in frames]
        if not examples:
            return batch.tokens.new_zeros(())
        is_marked = batch.tokens.new_tensor([example.is_marked for example in examples])
        log_odds = self._log_odds(batch, examples)
        return functional.binary_cross_entropy_with_logits(log_odds, is_marked, reduction="sum")

    def add_targets(
        self, batch: EncodedBatch, placed: PlacedSentence, found: Sequence[Frame]
    ) -> list[Frame]:
        """The `found` targets, and any other words whose gate is open."""
        questions = [each for each in self._questions(placed) if each.fits_tags]
        targets = {frame.target: frame for frame in found}
        for question, chance in zip(questions, self._chances(batch, questions), strict=True):
            if chance > _OPEN and not any(set(question.target) < set(other) for other in targets):
                unit = question.sense.unit
                targets[question.target] = Frame(question.target, None, unit, confidence=chance)
        return sorted(targets.values(), key=lambda frame: frame.target)

    def admitted(
        self, batch: EncodedBatch, placed: PlacedSentence, frame: Frame, senses: Sequence[Sense]
    ) -> list[Sense]:
        """The added senses whose gates are open, or if there are none, the old senses."""
        questions = [
            question
            for question in self._questions(placed)
            if question.target == frame.target
            and (question.sense in senses or frame.lexical_unit is None)
        ]
        added = [question.sense for question in questions]
        chances = self._chances(batch, questions)
        opened = [sense for sense, chance in zip(added, chances, strict=True) if chance > _OPEN]
        return opened or [sense for sense in senses if sense not in added] or list(senses)

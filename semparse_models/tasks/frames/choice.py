"""Which targets are parsed, and which senses each of them may have."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import chain

from semparse_models.modules.batch import EncodedBatch, PlacedSentence
from semparse_models.structures import Frame, Sentence
from semparse_models.structures.needs import NeededTokens, every_token
from semparse_models.tasks.frames.gates import Gates
from semparse_models.tasks.frames.inventory import FrameInventory, Sense
from semparse_models.tasks.frames.prototypes import Prototypes
from semparse_models.tasks.frames.target_finder import TargetFinder


@dataclass(frozen=True)
class TargetChoice:
    """The model's lexicon proposes, and the `finder` filters with the help of the `prototypes`.

    The gates of added frames overrule those, and the user's lexicon overrules them all.
    """

    inventory: FrameInventory
    finder: TargetFinder | None
    gates: Gates | None
    prototypes: Prototypes | None

    def may_evoke(self, sentence: Sentence, frames: Collection[str]) -> bool:
        """Whether parsing could find one of the frames."""
        if sentence.frames is not None:
            return bool(sentence.frames)
        matches = self.inventory.lexicon.matches(sentence.words, self.finder is not None)
        evoked = self.inventory.ontology.evoked
        units = chain.from_iterable(matches.values())
        return any(frame in frames for unit in units for frame in evoked[unit])

    def find(
        self,
        batch: EncodedBatch,
        wanted: Collection[str] | None,
        needed: NeededTokens = every_token,
    ) -> Iterator[list[Frame]]:
        """Each sentence's targets, without those that could evoke none of the `wanted` frames."""
        if self.finder:
            found = self.finder(batch, self.prototypes, needed)
        else:
            matches = map(self.inventory.ungated_lexicon.targets, batch.sentences)
            found = [[Frame(target, confidence=1.0) for target in targets] for targets in matches]
        for placed, targets in zip(batch.placed, found, strict=True):
            sentence = placed.sentence
            if self.gates:
                targets = self.gates.add_targets(batch, placed, targets)
            if batch.lexicon:
                targets = batch.lexicon.revised(sentence, targets)
            yield [
                frame
                for frame in targets
                if wanted is None
                or any(sense.frame in wanted for sense in self._listed(batch, sentence, frame))
            ]

    def _listed(self, batch: EncodedBatch, sentence: Sentence, frame: Frame) -> list[Sense]:
        """The senses that the user's lexicon gives the target, or else those of the model's."""
        if batch.lexicon and (unit := batch.lexicon.unit_of(sentence, frame)):
            users_senses = [Sense(unit, name) for name in batch.lexicon.evoked[unit]]
            return users_senses or self.inventory.senses(sentence, frame)
        return self.inventory.senses(sentence, frame)

    def senses(self, batch: EncodedBatch, placed: PlacedSentence, frame: Frame) -> list[Sense]:
        """Those that the decoder may choose from. There are none if no lexicon has the target."""
        senses = self._listed(batch, placed.sentence, frame)
        if frame.name is not None:
            fitting = [sense for sense in senses if sense.frame == frame.name]
            return fitting or [Sense(frame.lexical_unit, frame.name)]
        if senses and self.gates:
            return self.gates.admitted(batch, placed, frame, senses)
        return senses

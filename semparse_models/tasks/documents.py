"""Tasks that see a whole document, after the encoder has read its sentences one by one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Protocol

import numpy as np
from allennlp.common.checks import ConfigurationError
from numpy.typing import NDArray
from overrides import overrides
from torch import Tensor

from semparse_models.losses.loss import LossValue
from semparse_models.modules.batch import EncodedBatch
from semparse_models.structures import Sentence
from semparse_models.structures.documents import by_document
from semparse_models.tasks.task import Parses, Task


class DocumentMetric(Protocol):
    """As `Metric`, but it is given all of a document's sentences at once."""

    def add(self, gold: Sequence[Sentence], system: Sequence[Sentence]) -> None: ...

    def results(self) -> dict[str, float]: ...


@dataclass(frozen=True, eq=False)
class Summary:
    """A sentence's annotation while it waits for the rest of its document."""

    #: For each member of an ensemble, or for the one model: (tokens, dim).
    vectors: list[NDArray[np.float16]]


class DocumentTask(Task):
    """A subclass defines `document_losses`, `parse_documents` and `new_document_metric`.

    Their batches hold documents, which `batch.documents()` parts, and have `summarize`'s vectors as
    their `tokens`. In training, a document may be a passage of a longer one.
    """

    sees_documents = True
    #: The type of `tokens` in `parse_documents`. `float16` halves a long document's memory, for a
    #: task that converts the rows that it uses.
    token_type: ClassVar[type[np.floating]] = np.float32

    def summarize(self, batch: EncodedBatch) -> Tensor:
        """(tokens, dim): what to keep of each token until its document ends. Fewer save memory."""
        return batch.tokens

    def document_losses(self, batch: EncodedBatch) -> Iterator[LossValue]:
        raise NotImplementedError

    def parse_documents(self, batch: EncodedBatch) -> list[Sentence]:
        """All the batch's sentences, annotated. It must get its scores through `batch.scores`."""
        raise NotImplementedError

    def new_document_metric(self) -> DocumentMetric:
        raise NotImplementedError

    def summarized(self, batch: EncodedBatch) -> EncodedBatch:
        """A batch of gold sentences, such as `calibrate` gets, with `summarize`'s vectors."""
        if any(sentence.position is None for sentence in batch.sentences):
            remedy = "give its reader `documents: true`, or a plugin's `keeps_documents = True`"
            raise ConfigurationError(f"the task {self.name} needs whole documents; {remedy}")
        return batch.with_tokens(batch.by_member(self.summarize))

    @overrides
    def losses(self, batch: EncodedBatch) -> Iterator[LossValue]:
        return self.document_losses(self.summarized(batch))

    @overrides
    def parse(self, batch: EncodedBatch) -> Parses:
        members = [each.half().numpy(force=True) for each in batch.by_member(self.summarize)]
        return Parses(
            [
                sentence.with_annotation(
                    self.name, Summary([each[start : start + len(sentence)] for each in members])
                )
                for sentence, start in batch.placed
            ]
        )

    @overrides
    def new_metric(self) -> Any:
        return self.new_document_metric()

    @overrides
    def _to_score(self, sentences: Sequence[Sentence]) -> Sequence[Any]:
        return by_document(super()._to_score(sentences))

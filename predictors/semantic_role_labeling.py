"""A predictor with the calls and the answers of AllenNLP's old semantic role labeller."""

from collections.abc import Sequence
from typing import Any

from allennlp.data import DatasetReader
from allennlp.models import Model
from allennlp.predictors import Predictor

from predictors.inputs import Failure
from predictors.joint_parser import DocumentPredictor, JointPredictor
from semparse_models.errors import InputError
from semparse_models.formats import srl_json
from semparse_models.formats.jsonl import Json
from semparse_models.structures import Document


@Predictor.register("semantic_role_labeling")
class SemanticRoleLabelingPredictor(DocumentPredictor):
    """docs/migrating.md sets the old calls beside these."""

    def __init__(self, model: Model, dataset_reader: DatasetReader, frozen: bool = True) -> None:
        super().__init__(model, dataset_reader, frozen)
        if srl_json.TASK not in getattr(model, "tasks", ()):
            raise InputError(f"semantic_role_labeling needs a model with the task {srl_json.TASK}")
        self._parser = JointPredictor(model, dataset_reader, frozen)

    def _answers(self, inputs: Sequence[Any]) -> list[Document | Failure]:
        wanted = self._parser.select(srl_json.TASK)
        return [
            Failure(InputError("give one sentence, as `sentence` or as `tokens`"), answer.id)
            if isinstance(answer, Document) and len(answer.sentences) > 1
            else answer
            for answer in self._parser.stream(inputs, len(inputs) or 1, wanted)
        ]

    def to_json(self, answer: Document | Failure) -> Json:
        return answer.to_json() if isinstance(answer, Failure) else srl_json.to_json(answer)

    def predict(self, sentence: str) -> Json:
        return self.predict_json({"sentence": sentence})

    def predict_tokenized(self, tokenized_sentence: list[str]) -> Json:
        return self.predict_json({"tokens": list(tokenized_sentence)})

"""What `allennlp evaluate --predictions-output-file` writes."""

from collections.abc import Callable
from typing import Any

from allennlp.evaluation.serializers.serializers import Serializer
from overrides import overrides

from semparse_models.formats import jsonl
from semparse_models.structures import Document


@Serializer.register("jsonl")
class JsonLinesSerializer(Serializer):
    """A line for each sentence, in the order of the batches."""

    @overrides(check_signature=False)
    def __call__(
        self,
        batch: dict[str, Any],
        output_dict: dict[str, Any],
        data_loader: Any,
        output_postprocess_function: Callable[..., Any] | None = None,
    ) -> str:
        lines = (
            jsonl.dumps(jsonl.to_json(Document.of(sentence))) for sentence in output_dict["parsed"]
        )
        return "".join(lines).removesuffix("\n")

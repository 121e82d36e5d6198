"""SGD whose step does not grow with the vocabulary."""

from typing import Any

from allennlp.training.optimizers import Optimizer, SgdOptimizer
from overrides import overrides

from semparse_models.compat.workers import rank_and_count

#: An embedding table's weight decay is put off until it adds up to this much, which is too little
#: for the delay to matter.
_MAX_DEFERRED_DECAY = 1e-4


@Optimizer.register("sparse_sgd")
class SparseSgd(SgdOptimizer):
    """`sgd` that updates only the rows that a batch uses of the `lstm` encoder's embeddings.

    With momentum, on a GPU or on several workers, it is plain `sgd`.
    """

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        for group in self.param_groups:
            for weights in group["params"]:
                _, workers = rank_and_count()
                weights.takes_sparse_gradient = (
                    not group["momentum"] and workers == 1 and weights.is_cpu
                )

    @overrides(check_signature=False)
    def step(self) -> None:
        for group in self.param_groups:
            for table in group["params"]:
                if table.grad is not None and table.grad.is_sparse:
                    owed = self.state[table].get("owed", 0) + group["lr"] * group["weight_decay"]
                    if owed >= _MAX_DEFERRED_DECAY:
                        table.data.mul_(1 - owed)
                        owed = 0.0
                    self.state[table]["owed"] = owed
                    table.data.add_(table.grad, alpha=-group["lr"])
                    table.grad = None
        super().step()

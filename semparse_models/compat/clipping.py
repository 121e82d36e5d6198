"""The trainer's `grad_norm` and `grad_clipping`, for the sparse gradients that torch's refuse."""

from typing import Any

from semparse_models.compat.hooks import after_import


@after_import("allennlp.training.gradient_descent_trainer")
def _clip_sparse_gradients(module: Any) -> None:
    from torch.nn import utils

    def clip_grad_norm_(parameters: list[Any], most: float) -> Any:
        for own in (own for own in parameters if own.grad.is_sparse):
            own.grad = own.grad.coalesce()
        values = [own.grad.values() if own.grad.is_sparse else own.grad for own in parameters]
        norm = utils.get_total_norm(values)
        utils.clip_grads_with_norm_(parameters, most, norm)
        return norm

    def clip_gradient(self: Any) -> None:
        for own in self.model.parameters() if self._grad_clipping is not None else ():
            own.grad = None if own.grad is None else own.grad.to_dense()
        stock(self)

    stock = module.GradientDescentTrainer.clip_gradient
    module.clip_grad_norm_ = clip_grad_norm_
    module.GradientDescentTrainer.clip_gradient = clip_gradient

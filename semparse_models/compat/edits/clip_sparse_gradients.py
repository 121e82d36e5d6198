"""`grad_norm` and `grad_clipping` call functions of torch that refuse sparse gradients."""
# Append to: training/gradient_descent_trainer.py

_stock_clip_gradient = GradientDescentTrainer.clip_gradient


def clip_grad_norm_(parameters: list[torch.nn.Parameter], max_norm: float) -> torch.Tensor:
    entries = []
    for weights in parameters:
        if weights.grad.is_sparse:
            weights.grad = weights.grad.coalesce()
        entries.append(weights.grad.values() if weights.grad.is_sparse else weights.grad)
    norm = torch.nn.utils.get_total_norm(entries)
    torch.nn.utils.clip_grads_with_norm_(parameters, max_norm, norm)
    return norm


def _clip_dense_gradient(trainer: GradientDescentTrainer) -> None:
    if trainer._grad_clipping is not None:
        for weights in trainer.model.parameters():
            weights.grad = None if weights.grad is None else weights.grad.to_dense()
    _stock_clip_gradient(trainer)


GradientDescentTrainer.clip_gradient = _clip_dense_gradient

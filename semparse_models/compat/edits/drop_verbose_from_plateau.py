"""torch's `ReduceLROnPlateau` no longer takes `verbose`."""
# Append to: training/learning_rate_schedulers/pytorch_lr_schedulers.py

from functools import wraps


@wraps(ReduceOnPlateauLearningRateScheduler.__init__)  # Configs are read by its signature.
def _start_plateau(
    self: object, optimizer: object, verbose: bool = False, min_lr: float = 0, **settings: object
) -> None:
    scheduler = torch.optim.lr_scheduler.ReduceLROnPlateau(optimizer, min_lr=min_lr, **settings)
    super(ReduceOnPlateauLearningRateScheduler, self).__init__(scheduler)


ReduceOnPlateauLearningRateScheduler.__init__ = _start_plateau

"""`torch.cuda.amp` is deprecated, and warns at every batch."""
# Stand in for the import of amp in: training/gradient_descent_trainer.py,
#   nn/parallel/ddp_accelerator.py

from types import SimpleNamespace

amp = SimpleNamespace(
    autocast=lambda enabled: torch.autocast("cuda", enabled=enabled),
    GradScaler=torch.amp.GradScaler,
)

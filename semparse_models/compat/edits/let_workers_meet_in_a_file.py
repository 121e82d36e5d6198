"""AllenNLP's workers always rendezvous over TCP, on a port that other machines can reach."""
# Stand in for the import of dist in: commands/train.py

from types import SimpleNamespace

from torch import distributed as _distributed

from semparse_models.compat.workers import join_workers as _join_workers

dist = SimpleNamespace(init_process_group=_join_workers, barrier=_distributed.barrier)

"""Registrable decoders. A config or `--overrides` swaps one for another without retraining."""

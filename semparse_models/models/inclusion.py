"""The documented import path of `grammars_in`."""

from semparse_models.decoders.stored_grammars import grammars_in

__all__ = ["grammars_in"]

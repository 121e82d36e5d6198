"""The released import path of `grammars_in`."""

from semparse_models.data.inclusion import grammars_in

__all__ = ["grammars_in"]

"""Grammars from treebanks and from plain sentences."""

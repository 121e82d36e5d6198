"""Head words and dependencies for a grammar's trees, under the name that docs/grammars.md gives."""

from semparse_models.structures.lexicalised import lexicalise

__all__ = ["lexicalise"]

"""Plain records. Gold annotations and predictions are the same records.

Token indices start at 0 in each sentence, and every `end` is exclusive.
"""

from semparse_models.structures.ontology import Ontology
from semparse_models.structures.records import Arc, Argument, Document, Frame, Graph, Sentence
from semparse_models.structures.rolesets import Roleset, Rolesets
from semparse_models.structures.tree import Bracket, Tree

__all__ = [
    "Arc",
    "Argument",
    "Bracket",
    "Document",
    "Frame",
    "Graph",
    "Ontology",
    "Roleset",
    "Rolesets",
    "Sentence",
    "Tree",
]

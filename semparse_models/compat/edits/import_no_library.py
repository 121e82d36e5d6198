"""AllenNLP's `__init__` imports transformers, which is slow and which parsing does not need."""
# Replace: __init__.py

from allennlp import version

__version__ = version.VERSION

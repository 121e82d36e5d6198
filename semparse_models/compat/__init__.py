"""Makes AllenNLP 2.10.1 run on current torch and transformers, and replaces its archives.

AllenNLP's own `__init__` imports this package first. Nothing heavy is imported here: each repair
waits for the module that it repairs.
"""

from semparse_models.compat import archives, configs, console, libraries  # noqa: F401
from semparse_models.compat.hooks import install

install()

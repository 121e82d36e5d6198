"""Makes AllenNLP 2.10.1 run on current torch and transformers, and replaces its archives.

AllenNLP's own `__init__` imports this package first. Nothing heavy is imported here: each repair
waits for the module that it repairs.
"""

import os

from semparse_models.compat import (  # noqa: F401
    archives,
    checkpoints,
    clipping,
    configs,
    console,
    libraries,
)
from semparse_models.compat.hooks import install

# By default, idle OpenMP threads spin for milliseconds. If another program takes one of the cores,
# that makes training thirty times slower.
os.environ.setdefault("GOMP_SPINCOUNT", "10000")
install()

"""A recovered run races through the batches that it had done.

tqdm would then wait for thousands more between two updates of its bar.
"""
# Append to: common/tqdm.py

from functools import partial

Tqdm.tqdm = staticmethod(partial(Tqdm.tqdm, miniters=1))

"""A recovered run skips its finished batches very quickly.

tqdm would adapt to that rate, and then update its bar only once in thousands of batches.
"""
# Append to: common/tqdm.py

from functools import partial

Tqdm.tqdm = staticmethod(partial(Tqdm.tqdm, miniters=1))

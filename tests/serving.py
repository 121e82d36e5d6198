"""`allennlp serve` in a process of its own, on a free port of the loopback interface."""

import re
import time
from contextlib import contextmanager

from tests.command_line import started


@contextmanager
def serving(archive, *flags, cwd=None):
    """Its process and address."""
    with started("serve", archive, "--port", 0, *flags, cwd=cwd) as (process, _, log):
        try:
            while not (found := re.search(r"http://127\.0\.0\.1:\d+", log.read_text())):
                assert process.is_alive(), log.read_text()
                time.sleep(0.05)
            yield process, found[0]
            assert "Traceback" not in log.read_text(), log.read_text()
        finally:
            process.kill()
            process.join()

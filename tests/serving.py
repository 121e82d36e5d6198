"""The server, on a free port of the loopback interface."""

import re
import socket
import threading
import time
from contextlib import contextmanager

from tests.command_line import started


@contextmanager
def serving(archive, *flags, cwd=None):
    """`allennlp serve` in a process of its own. It gives that process and its address."""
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


@contextmanager
def served_in_a_thread(app):
    """For a test that must reach into the server. It gives the port."""
    import uvicorn

    from predictors.server.connections import ImpatientProtocol

    server = uvicorn.Server(uvicorn.Config(app, http=ImpatientProtocol, log_config=None))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        (thread := threading.Thread(target=server.run, args=([listener],))).start()
        try:
            yield listener.getsockname()[1]
        finally:
            server.should_exit = True
            thread.join()

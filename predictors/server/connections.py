"""Closes connections that send no request, or stop reading a reply.

Each would hold a file descriptor for ever, and the second kind its reply's memory too.
"""

from typing import Any

from uvicorn.protocols.http.h11_impl import H11Protocol


class ImpatientProtocol(H11Protocol):
    """uvicorn's own timer starts only after a first response, and any one byte stops it."""

    #: How many seconds a client has for the headers of its first request, and of each next one.
    #: It has as long to read some more of a reply.
    patience = 10.0

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self._start_timer(self.cycle)

    def on_response_complete(self) -> None:
        self._timer.cancel()
        self._start_timer(self.cycle)
        super().on_response_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        super().connection_lost(exc)

    def _start_timer(self, last_request: object) -> None:
        """uvicorn starts a new `cycle` when a request's headers are complete."""
        unsent = self.transport.get_write_buffer_size()

        def close_if_idle() -> None:
            still_unsent = self.transport.get_write_buffer_size()
            if unsent and still_unsent == unsent:
                self.transport.abort()  # `close` would wait until the reply is read.
            elif unsent:
                self._start_timer(last_request)
            elif self.cycle is last_request:
                self.transport.close()

        self._timer = self.loop.call_later(self.patience, close_if_idle)

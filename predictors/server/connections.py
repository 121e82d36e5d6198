"""Closes connections that send no request, each of which would hold a file descriptor for ever."""

import asyncio
from typing import Any

from uvicorn.protocols.http.h11_impl import H11Protocol


class ImpatientProtocol(H11Protocol):
    """uvicorn's own timer starts only after a first response, and any one byte stops it."""

    #: How many seconds a client has for the headers of its first request, and of each next one.
    patience = 10.0

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self._timer = self._start_timer()

    def on_response_complete(self) -> None:
        self._timer.cancel()
        self._timer = self._start_timer()
        super().on_response_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        super().connection_lost(exc)

    def _start_timer(self) -> asyncio.TimerHandle:
        """uvicorn starts a new `cycle` when a request's headers are complete."""
        last_request = self.cycle

        def close_unless_asked() -> None:
            if self.cycle is last_request:
                self.transport.close()

        return self.loop.call_later(self.patience, close_unless_asked)

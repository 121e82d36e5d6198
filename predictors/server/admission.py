"""Which requests get in: so many at once, of a limited size."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from fastapi import HTTPException, Request
from starlette.requests import ClientDisconnect

from semparse_models.errors import InputError
from semparse_models.formats import jsonl

MAX_BODY = 2 * 2**20
#: A client that takes more seconds than this over its body gives up its place.
_PATIENCE = 30


class Places:
    """A request holds one from before its body is read, so memory is bounded too."""

    def __init__(self, count: int) -> None:
        self.count, self.taken = count, 0

    @contextmanager
    def taking_one(self) -> Iterator[None]:
        if self.taken >= self.count:
            problem = f"the server is busy with its limit of {self.count} requests; try again"
            raise HTTPException(503, problem, {"Retry-After": "1"})
        self.taken += 1
        try:
            yield
        finally:
            self.taken -= 1


def _check_size(size: int) -> None:
    if size > MAX_BODY:
        raise HTTPException(413, "the body is over the limit of 2 MB; send it in several requests")


async def read_json(request: Request) -> Any:
    """It leaves the number of bytes in `request.state.size`."""
    _check_size(int(request.headers.get("content-length", 0)))
    body = bytearray()
    try:
        async with asyncio.timeout(_PATIENCE):
            async for chunk in request.stream():
                body += chunk
                _check_size(len(body))
        request.state.size = len(body)
        return jsonl.loads(body.decode(), remedy="send one JSON value")
    except (TimeoutError, ClientDisconnect):
        raise HTTPException(408, f"the body did not arrive within {_PATIENCE} seconds") from None
    except UnicodeDecodeError:
        raise HTTPException(400, "the body is not UTF-8 text") from None
    except InputError as error:
        raise HTTPException(400, error.problem) from None

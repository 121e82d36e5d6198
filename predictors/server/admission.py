"""Which requests get in: so many at once, of a limited size, and with known options."""

import asyncio
from collections.abc import Iterator, Sized
from contextlib import contextmanager
from typing import Any

from fastapi import HTTPException, Request
from starlette.requests import ClientDisconnect

from semparse_models.errors import InputError
from semparse_models.formats import jsonl
from semparse_models.structures import Sentence
from semparse_models.structures.records import MAX_TEXT_LENGTH

MAX_BODY = 2 * 2**20
#: Each input costs time and memory, and a bad one can be as short as two bytes.
MAX_INPUTS = 100_000
#: The limit on the targets and predicates given for one sentence, which cannot be interrupted.
MAX_TARGETS = 1000
#: How many seconds a client has for its body.
_PATIENCE = 30


class Places:
    """A request holds one from when its body has arrived until its reply is ready."""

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


class Uploads:
    """The bodies that are arriving. Past either limit, the one silent for longest is dropped."""

    max_count = 512
    max_bytes = 128 * MAX_BODY

    def __init__(self) -> None:
        #: The bytes so far of each upload, by its deadline. The latest to send is last.
        self._sizes: dict[asyncio.Timeout, int] = {}

    def _record(self, deadline: asyncio.Timeout, size: int) -> None:
        self._sizes.pop(deadline, None)
        self._sizes[deadline] = size
        while len(self._sizes) > self.max_count or sum(self._sizes.values()) > self.max_bytes:
            del self._sizes[stalled := next(iter(self._sizes))]
            if not stalled.expired():
                stalled.reschedule(0)

    async def _read(self, request: Request) -> bytearray:
        body = bytearray()
        async with asyncio.timeout(_PATIENCE) as deadline:
            try:
                self._record(deadline, 0)
                async for chunk in request.stream():
                    body += chunk
                    _check_size(len(body))
                    self._record(deadline, len(body))
            finally:
                self._sizes.pop(deadline, None)
        return body

    async def read_json(self, request: Request) -> Any:
        """It leaves the number of bytes in `request.state.size`."""
        _check_size(int(request.headers.get("content-length", 0)))
        try:
            body = await self._read(request)
            request.state.size = len(body)
            return jsonl.loads(body.decode(), remedy="send one JSON value")
        except (TimeoutError, ClientDisconnect):
            problem = f"the body took over {_PATIENCE} seconds, or stalled while others waited"
            raise HTTPException(408, problem, {"Connection": "close"}) from None
        except UnicodeDecodeError:
            raise HTTPException(400, "the body is not UTF-8 text") from None
        except InputError as error:
            raise HTTPException(400, error.problem) from None


def _check_size(size: int) -> None:
    if size > MAX_BODY:
        raise HTTPException(413, "the body is over the limit of 2 MB; send it in several requests")


def check_count(inputs: Sized) -> None:
    if len(inputs) > MAX_INPUTS:
        problem = f"the list is over the limit of {MAX_INPUTS:,} inputs"
        raise HTTPException(413, f"{problem}; send it in several requests")


def given_targets(sentence: Sentence) -> int:
    """How many targets and predicates the input gave for a sentence that is not yet parsed."""
    return len(sentence.frames or ()) + len(sentence.propositions or ())


def check_targets(sentence: Sentence) -> None:
    if given_targets(sentence) > MAX_TARGETS:
        problem = f"a sentence is over the limit of {MAX_TARGETS:,} targets and predicates"
        raise HTTPException(413, f"{problem}; give each of them once")
    given = *(sentence.frames or ()), *(sentence.propositions or ())
    extents = (sentence.characters(frame.target[0], frame.target[-1] + 1) for frame in given)
    if sum(end - start for start, end in extents) > MAX_TEXT_LENGTH:
        problem = f"a sentence's targets span over the limit of {MAX_TEXT_LENGTH:,} characters"
        raise HTTPException(413, f"{problem}; give only the words that evoke a frame")


async def check_options(request: Request) -> None:
    """Refuses an option in the address that the route's function does not take."""
    known = [parameter.alias for parameter in request.scope["route"].dependant.query_params]
    for name in request.query_params:
        if name not in known:
            problem = f"{request.url.path} has no option {name[:60]!r}"
            raise HTTPException(422, f"{problem}; it takes {', '.join(known) or 'none'}")

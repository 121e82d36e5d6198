"""The routes' replies, and the limits on their size.

A reply can be thousands of times as large as its request, because it repeats the request's text:
each row has its sentence, `id` and `meta`, and each target and argument has its words. So what
it will repeat is counted while the request is parsed, and the whole is counted as it is written.
"""

from collections.abc import Callable, Iterable, Iterator
from io import BytesIO
from typing import Any, NamedTuple

from fastapi import HTTPException, Response

from predictors.events import EventQuery
from predictors.inputs import Failure
from predictors.server.batching import Answers, Watcher
from semparse_models.formats import jsonl
from semparse_models.structures import Document

#: The analyses of prose are about 80 times its size, so this allows for the largest body.
MAX_REPLY = 256 * 2**20
#: The limit on the rows of events, and on the words of an analysis's targets and arguments.
MAX_REPEATED = 64 * 2**20


class Reply(NamedTuple):
    """What a route gives to `Batcher.submit`."""

    finish: Callable[[Answers], Response]
    watch: Watcher | None = None


def _refusal(problem: str, limit: int, remedy: str = "") -> HTTPException:
    problem += f" would be over the limit of {limit // 2**20} MB"
    return HTTPException(413, f"{problem}; send less in each request{remedy}")


def _size_watcher(
    parts: Callable[[Document], Iterable[Any]], name: str, remedy: str = ""
) -> Watcher:
    """`parts` gives JSON values that the reply will have for some sentences of a document."""
    size = 0

    def watch(document: Document) -> None:
        nonlocal size
        for part in parts(document):
            size += len(jsonl.dumps(part).rstrip().encode())
            if size > MAX_REPEATED:
                raise _refusal(name, MAX_REPEATED, remedy)

    return watch


def encoded(pieces: Iterable[str]) -> bytes:
    """Joins the pieces of a reply, and takes no more of them once it is over the limit."""
    body = BytesIO()
    for piece in pieces:
        body.write(piece.encode(errors="replace"))
        if body.tell() > MAX_REPLY:
            raise _refusal("the reply", MAX_REPLY)
    return body.getvalue()


def json_response(value: Any, status: int = 200, headers: Any = None) -> Response:
    return Response(encoded([jsonl.dumps(value)]), status, headers, "application/json")


def _list_response(items: Iterable[Any]) -> Response:
    def pieces() -> Iterator[str]:
        yield "["
        for index, item in enumerate(items):
            yield (", " if index else "") + jsonl.dumps(item).rstrip()
        yield "]\n"

    return Response(encoded(pieces()), media_type="application/json")


def of_one(respond: Callable[[Document], Response]) -> Callable[[Answers], Response]:
    """Finishes a request of one input, which gets status 422 if it is bad."""

    def finish(answers: Answers) -> Response:
        (answer,) = answers
        if isinstance(answer, Failure):
            return json_response(answer.to_json(), 422)
        return respond(answer)

    return finish


def _span_texts(document: Document) -> Iterator[str]:
    """The words of each target and each argument."""
    for sentence in document.sentences:
        for frame in (*(sentence.frames or ()), *(sentence.propositions or ())):
            target = frame.target[0], frame.target[-1] + 1
            for start, end in (target, *((start, end) for _, start, end in frame.arguments)):
                yield sentence.text[slice(*sentence.characters(start, end))]


def _spans_watcher() -> Watcher:
    return _size_watcher(_span_texts, "the words of the targets and arguments")


def _to_json(answer: Document | Failure) -> jsonl.Json:
    return answer.to_json() if isinstance(answer, Failure) else jsonl.to_json(answer)


def analysis() -> Reply:
    finish = of_one(lambda document: json_response(_to_json(document)))
    return Reply(finish, _spans_watcher())


def analyses() -> Reply:
    return Reply(lambda answers: _list_response(map(_to_json, answers)), _spans_watcher())


def _rows(query: EventQuery, answers: Answers) -> Iterator[Any]:
    for place, answer in enumerate(answers):
        yield from query.rows(answer, place)


def events(query: EventQuery) -> Reply:
    remedy = ", or shorten the sentence, `id` and `meta` that each row repeats"
    return Reply(
        lambda answers: _list_response(_rows(query, answers)),
        _size_watcher(lambda document: _rows(query, [document]), "the rows", remedy),
    )


def events_of_one(query: EventQuery) -> Reply:
    finish, watch = events(query)
    return Reply(of_one(lambda document: finish([document])), watch)

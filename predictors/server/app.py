"""The routes, and their OpenAPI schema."""

import asyncio
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from typing import Annotated, Any

from fastapi import FastAPI, HTTPException, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, TypeAdapter
from starlette.exceptions import HTTPException as AnyHTTPException

from predictors.events import EventQuery
from predictors.inputs import Failure, InputObject, with_sentences
from predictors.joint_parser import JointPredictor
from predictors.server import home
from predictors.server.admission import Places, read_json
from predictors.server.batching import Answers, Batcher
from semparse_models.errors import InputError
from semparse_models.formats import jsonl
from semparse_models.formats.schema import DocumentObject
from semparse_models.structures import Document


class ErrorObject(BaseModel):
    error: str
    id: Any = None


class HealthObject(BaseModel):
    status: str
    tasks: list[str]
    language: str
    requests: int


#: The most bytes in a short request, which is a sentence or a few.
_SHORT_BODY = 600

_REFUSALS = {
    400: "The body is not JSON.",
    408: "The body was too slow.",
    413: "The body is over 2 MB.",
    422: "The input is bad.",
    503: "The queue is full. See `Retry-After`.",
}
_RESPONSES: dict[int | str, dict[str, Any]] = {
    status: {"model": ErrorObject, "description": text} for status, text in _REFUSALS.items()
}
_INPUT = TypeAdapter(InputObject | DocumentObject).json_schema(
    ref_template="#/components/schemas/{model}"
)


def _described(shape: dict[str, Any], example: Any) -> dict[str, Any]:
    """Bodies are checked as files are, by `read_input`, so FastAPI must be told their shape."""
    content = {"application/json": {"schema": shape, "example": example}}
    return {
        "responses": _RESPONSES,
        "openapi_extra": {"requestBody": {"required": True, "content": content}},
    }


def _json(value: Any, status: int = 200, headers: Any = None) -> Response:
    return Response(jsonl.dumps(value), status, headers, "application/json")


def _analysis(document: Document) -> Response:
    return _json(jsonl.to_json(document))


def _one(answers: Answers, respond: Callable[[Document], Response]) -> Response:
    return (
        _json(answers[0].to_json(), 422) if isinstance(answers[0], Failure) else respond(answers[0])
    )


def _events(query: EventQuery, answers: Answers) -> Response:
    """The requests of a round are parsed together and in full, so each selects afterwards."""
    sentences = (
        query.selection.filtered(sentence)
        for answer in answers
        if isinstance(answer, Document)
        for sentence in answer.sentences
    )
    selected = enumerate(with_sentences(answers, sentences))
    return _json([row for place, answer in selected for row in query.rows(answer, place)])


def make_app(predictor: JointPredictor, queue: int) -> FastAPI:
    """`queue` is how many requests may wait or be worked on."""
    # FastAPI's own pages would load their scripts from elsewhere.
    app = FastAPI(
        title="semparse-models", version=version("semparse-models"), docs_url=None, redoc_url=None
    )
    places, model = Places(queue), predictor._model
    # A sentence cannot be interrupted, and a long one takes seconds. So short requests have a
    # thread of their own, and never wait for one.
    for_short_requests, for_long_requests = Batcher(predictor), Batcher(predictor)
    one, example = {"anyOf": _INPUT["anyOf"]}, {"text": "Kim sold the boat to Sam."}
    one_or_many = {"anyOf": [*one["anyOf"], {"type": "array", "items": one}]}

    async def answer(
        request: Request, values: list[Any], finish: Callable[[Answers], Response]
    ) -> Any:
        batcher = for_short_requests if request.state.size <= _SHORT_BODY else for_long_requests
        work = asyncio.wrap_future(batcher.submit(values, finish))
        gone: Any = asyncio.ensure_future(
            request.receive()
        )  # After the body, only a disconnection comes.
        await asyncio.wait([work, gone], return_when=asyncio.FIRST_COMPLETED)
        gone.cancel()
        return Response(status_code=408) if work.cancel() else work.result()

    @app.exception_handler(AnyHTTPException)
    async def refuse(_: Request, error: AnyHTTPException) -> Response:
        return _json({"error": error.detail}, error.status_code, error.headers)

    @app.exception_handler(RequestValidationError)
    async def refuse_option(_: Request, error: RequestValidationError) -> Response:
        fault = error.errors()[0]
        return _json({"error": f"{fault['loc'][-1]}: {fault['msg']}"}, 422)

    @app.exception_handler(Exception)
    async def fail(_: Request, error: Exception) -> Response:
        return _json({"error": "the server failed on this input; its log has the cause"}, 500)

    @app.post("/predict", response_model=DocumentObject, **_described(one, example))
    async def predict(request: Request) -> Any:
        """Analyse one input. It has exactly one of `text`, `sentence` and `tokens`."""
        with places.taking_one():
            values = [await read_json(request)]
            return await answer(request, values, lambda answers: _one(answers, _analysis))

    @app.post(
        "/predict_batch",
        response_model=list[DocumentObject | ErrorObject],
        **_described({"type": "array", "items": one}, [example]),
    )
    async def predict_batch(request: Request) -> Any:
        """Analyse a list of inputs. A bad one gets its error in its place."""
        with places.taking_one():
            if not isinstance(values := await read_json(request), list):
                raise HTTPException(422, "expected a JSON list; /predict takes a single input")
            return await answer(
                request, values, lambda answers: _json(list(map(predictor.to_json, answers)))
            )

    @app.post("/events", response_model=list[dict[str, Any]], **_described(one_or_many, example))
    async def events(
        request: Request,
        frames: Annotated[list[str] | None, Query()] = None,
        family: Annotated[list[str] | None, Query()] = None,
        status: Annotated[list[str] | None, Query()] = None,
        min_confidence: float = 0.0,
    ) -> Any:
        """List the events of one input, or of a list. In a list, a bad one gets an error's row."""
        try:
            query = EventQuery.checked(
                predictor,
                frames=frames and ",".join(frames),
                family=family and ",".join(family),
                status=status and ",".join(status),
                min_confidence=min_confidence,
            )
        except InputError as error:
            raise HTTPException(422, error.problem) from None
        with places.taking_one():
            if isinstance(values := await read_json(request), list):
                return await answer(request, values, partial(_events, query))
            return await answer(
                request,
                [values],
                lambda answers: _one(answers, lambda document: _events(query, [document])),
            )

    @app.post("/draw", include_in_schema=False)
    async def draw(request: Request) -> Any:
        respond = partial(home.drawing, predictor.glossary)
        with places.taking_one():
            home.check_length(text := await read_json(request))
            return await answer(request, [{"text": text}], lambda answers: _one(answers, respond))

    @app.get("/health")
    async def health() -> HealthObject:
        """The model is loaded. `requests` are waiting or being worked on."""
        return HealthObject(
            status="ready",
            tasks=sorted(model.tasks),
            language=model.vocab.language,
            requests=places.taken,
        )

    @app.get("/", include_in_schema=False)
    async def form() -> Response:
        return home.form()

    schemas = app.openapi()["components"]["schemas"]
    schemas |= _INPUT["$defs"] | schemas
    return app

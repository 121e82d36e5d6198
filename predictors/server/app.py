"""The routes, and their OpenAPI schema."""

import asyncio
from functools import partial
from importlib.metadata import version
from typing import Annotated, Any

from fastapi import APIRouter, Depends, FastAPI, HTTPException, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, TypeAdapter
from starlette.exceptions import HTTPException as AnyHTTPException

from predictors.joint_parser import JointPredictor
from predictors.selection import Selection
from predictors.server import home, replies
from predictors.server.admission import Places, Uploads, check_count, check_options
from predictors.server.batching import Batcher
from predictors.server.replies import Reply, json_response
from semparse_models.errors import InputError
from semparse_models.formats.json_input import InputObject
from semparse_models.formats.schema import DocumentObject

MinConfidence = Annotated[float | None, Query(ge=0, le=1)]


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
    413: "The body is over 2 MB, or the reply would be too large.",
    422: "The input or an option is bad.",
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


def make_app(predictor: JointPredictor, queue: int) -> FastAPI:
    """`queue` is how many requests may wait or be worked on."""
    # FastAPI's own pages would load their scripts from elsewhere.
    app = FastAPI(
        title="semparse-models", version=version("semparse-models"), docs_url=None, redoc_url=None
    )
    api = APIRouter(dependencies=[Depends(check_options)])
    uploads, places, model = Uploads(), Places(queue), predictor._model
    # A sentence cannot be interrupted, and a long one takes seconds. So short requests have a
    # thread of their own, and never wait for one.
    for_short_requests, for_long_requests = Batcher(predictor), Batcher(predictor)
    one, example = {"anyOf": _INPUT["anyOf"]}, {"text": "Kim sold the boat to Sam."}
    one_or_many = {"anyOf": [*one["anyOf"], {"type": "array", "items": one}]}

    async def answer(request: Request, values: list[Any], reply: Reply, wanted: Selection) -> Any:
        check_count(values)
        batcher = for_short_requests if request.state.size <= _SHORT_BODY else for_long_requests
        with places.taking_one():
            work = asyncio.wrap_future(batcher.submit(values, reply.finish, reply.watch, wanted))
            # After the body, only a disconnection comes.
            gone: Any = asyncio.ensure_future(request.receive())
            await asyncio.wait([work, gone], return_when=asyncio.FIRST_COMPLETED)
        gone.cancel()
        return Response(status_code=408) if work.cancel() else work.result()

    @app.exception_handler(AnyHTTPException)
    async def refuse(_: Request, error: AnyHTTPException) -> Response:
        return json_response({"error": error.detail}, error.status_code, error.headers)

    @app.exception_handler(RequestValidationError)
    async def refuse_option(_: Request, error: RequestValidationError) -> Response:
        fault = error.errors()[0]
        return json_response({"error": f"{fault['loc'][-1]}: {fault['msg']}"}, 422)

    @app.exception_handler(Exception)
    async def fail(_: Request, error: Exception) -> Response:
        return json_response(
            {"error": "the server failed on this input; its log has the cause"}, 500
        )

    @api.post("/predict", response_model=DocumentObject, **_described(one, example))
    async def predict(request: Request, min_confidence: MinConfidence = None) -> Any:
        """Analyse one input. It has exactly one of `text`, `sentence` and `tokens`."""
        values, wanted = (
            [await uploads.read_json(request)],
            Selection(min_confidence=min_confidence),
        )
        return await answer(request, values, replies.analysis(), wanted)

    @api.post(
        "/predict_batch",
        response_model=list[DocumentObject | ErrorObject],
        **_described({"type": "array", "items": one}, [example]),
    )
    async def predict_batch(request: Request, min_confidence: MinConfidence = None) -> Any:
        """Analyse a list of inputs. A bad one gets its error in its place."""
        if not isinstance(values := await uploads.read_json(request), list):
            raise HTTPException(422, "expected a JSON list; /predict takes a single input")
        return await answer(
            request, values, replies.analyses(), Selection(min_confidence=min_confidence)
        )

    @api.post("/events", response_model=list[dict[str, Any]], **_described(one_or_many, example))
    async def events(
        request: Request,
        frames: Annotated[list[str] | None, Query()] = None,
        family: Annotated[list[str] | None, Query()] = None,
        status: Annotated[list[str] | None, Query()] = None,
        modality: Annotated[list[str] | None, Query()] = None,
        min_confidence: MinConfidence = None,
        all: bool = False,
    ) -> Any:
        """List the events of one input, or of a list. In a list, a bad one gets an error's row."""
        try:
            query = predictor.event_query(
                frames=frames and ",".join(frames),
                family=family and ",".join(family),
                status=status and ",".join(status),
                modality=modality and ",".join(modality),
                min_confidence=min_confidence,
                all=all,
            )
        except InputError as error:
            raise HTTPException(422, error.problem) from None
        if isinstance(values := await uploads.read_json(request), list):
            return await answer(request, values, replies.events(query), query.selection)
        return await answer(request, [values], replies.events_of_one(query), query.selection)

    @api.post("/draw", include_in_schema=False)
    async def draw(request: Request) -> Any:
        home.check_length(text := await uploads.read_json(request))
        reply = Reply(replies.of_one(partial(home.drawing, predictor.glossary)))
        return await answer(request, [{"text": text}], reply, Selection())

    @api.get("/health")
    async def health() -> HealthObject:
        """The model is loaded. `requests` are waiting or being worked on."""
        return HealthObject(
            status="ready",
            tasks=sorted(model.tasks),
            language=model.vocab.language,
            requests=places.taken,
        )

    # The page is outside `api`, since sites add their own parameters to a link that is shared.
    @app.get("/", include_in_schema=False)
    async def form() -> Response:
        return home.form()

    app.include_router(api)
    schemas = app.openapi()["components"]["schemas"]
    schemas |= _INPUT["$defs"] | schemas
    return app

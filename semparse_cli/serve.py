"""`allennlp serve`: the HTTP API and its page."""

import argparse
import logging
import signal
import socket
from importlib.util import find_spec

from semparse_cli.model_options import add_model_options, load_predictor
from semparse_models.archives.names import SHIPPED
from semparse_models.errors import InputError

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("archive", metavar="ARCHIVE", nargs="?", default=SHIPPED, help="default: %(default)s")
    add("--host", default="127.0.0.1", help="the default, %(default)s, serves only this machine")
    add("--port", type=int, default=8000, help="default: %(default)s; 0 takes any free one")
    add("--queue", type=int, default=128, metavar="N", help="requests held at once; default: 128")
    add_model_options(parser)


def _bound_socket(host: str, port: int) -> socket.socket:
    """It does not listen yet. A port that is taken is found before the model is loaded."""
    listener = socket.socket(
        socket.AF_INET6 if ":" in host else socket.AF_INET, proto=socket.IPPROTO_TCP
    )
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((host, port))
    except (OSError, OverflowError) as error:
        remedy = "choose another --host or --port"
        raise InputError(f"cannot listen on {host}, port {port} ({error}); {remedy}") from None
    return listener


def run(args: argparse.Namespace) -> None:
    if not (find_spec("fastapi") and find_spec("uvicorn")):
        raise InputError("serve needs FastAPI and uvicorn; pip install 'semparse-models[server]'")
    if args.queue < 1:
        raise InputError(f"--queue must be 1 or more, not {args.queue}")
    with _bound_socket(args.host, args.port) as listener:
        import uvicorn

        predictor = load_predictor(args.archive, args)
        from predictors.server.app import make_app
        from predictors.server.connections import ImpatientProtocol
        from semparse_models.inference.interpreting import stop_interpreting

        # So that no request waits for the kernels to compile.
        stop_interpreting()
        predictor.predict_json({"text": "It runs.", "targets": [{"start": 3, "end": 7}]})
        app = make_app(predictor, args.queue)
        config = uvicorn.Config(app, http=ImpatientProtocol, log_config=None, access_log=False)
        # uvicorn finishes the accepted work, and then raises the signal again for this handler.
        server = uvicorn.Server(config)
        signal.signal(signal.SIGTERM, server.handle_exit)
        listener.listen(config.backlog)
        host = f"[{args.host}]" if ":" in args.host else args.host
        logger.info("Serving at http://%s:%d/ until Ctrl-C.", host, listener.getsockname()[1])
        server.run([listener])

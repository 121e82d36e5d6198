"""Why a download from Hugging Face failed.

Its client and transformers report most failures as a bad connection, and chain the real error.
"""

from collections.abc import Iterator

from huggingface_hub import is_offline_mode
from huggingface_hub.errors import HfHubHTTPError, LocalEntryNotFoundError
from huggingface_hub.utils import httpx

_STATUSES = {
    401: "its name is wrong, or it is private and HF_TOKEN is missing or invalid",
    403: "access is forbidden, by a proxy or a mirror, or until you accept the model's terms",
    404: "there is no such model, revision or file",
    429: "there were too many requests, so try again later",
}


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__ or error.__context__


def cause_of(error: BaseException) -> str:
    """One line for the user. An error that is not the network's gives its own first line."""
    for cause in _chain(error):
        if isinstance(cause, HfHubHTTPError):
            status = cause.response.status_code
            meaning = "the server failed, so try again later" if status >= 500 else "it was refused"
            return f"HTTP {status}: {_STATUSES.get(status, meaning)}"
        if isinstance(cause, LocalEntryNotFoundError) and is_offline_mode():
            return "it is not in the cache, and HF_HUB_OFFLINE forbids a download"
        if isinstance(cause, httpx.ProxyError):
            return f"the proxy refused: {cause}"
        if isinstance(cause, httpx.TimeoutException):
            return "Hugging Face did not answer in time"
        if isinstance(cause, httpx.TransportError):
            return f"no connection to Hugging Face: {cause}"
    return str(error).partition("\n")[0]

"""Archives on Hugging Face, named as `hf://OWNER/NAME[@REVISION][/FILE]`."""

from pathlib import Path

from huggingface_hub import hf_hub_download, parse_hf_uri
from huggingface_hub.errors import HfUriError

from semparse_models.archives.hub_errors import cause_of
from semparse_models.archives.runs import ARCHIVE
from semparse_models.errors import InputError

_FORM = "hf://OWNER/NAME, with an optional @REVISION and then /FILE"


def download_archive(name: str) -> Path:
    """The archive's path in Hugging Face's cache. No other file of the repository is fetched."""
    try:
        uri = parse_hf_uri(name)
    except HfUriError:
        raise InputError(f"write an archive on Hugging Face as {_FORM}", name) from None
    file = uri.path_in_repo or ARCHIVE
    try:
        return Path(hf_hub_download(uri.id, file, repo_type=uri.type, revision=uri.revision))
    except Exception as error:  # The hub's client lets through those of its HTTP library.
        raise InputError(f"cannot fetch {file} ({cause_of(error)})", name) from None

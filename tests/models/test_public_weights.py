"""Where a shrunk archive's weights are found, and what is said when they are not."""

import os
import time
import zlib

import httpx
import huggingface_hub
import pytest
import torch
from huggingface_hub.utils._http import default_client_factory
from safetensors.torch import save_file

from semparse_models.archives.public_weights import PublicEncoder, find_public, read_public
from semparse_models.errors import InputError
from semparse_models.modules.encoders import pretrained

OURS, OTHER = torch.eye(2), torch.ones(2, 2)
ENCODER = PublicEncoder("acme/tiny", "a" * 40)
LISTING = {"own name": ["public name", zlib.crc32(OURS.numpy())]}


def folder_with(weights, folder):
    folder.mkdir(parents=True)
    save_file({"public name": weights}, folder / "model.safetensors")
    return str(folder)


@pytest.fixture(autouse=True)
def requests(tmp_path, monkeypatch):
    """The cache is empty, and the hub's client gets the answer that a test sets, or none."""

    class Requests(list):
        answer = httpx.ConnectError("unknown host")

    def respond(request):
        made.append(request)
        if isinstance(made.answer, Exception):
            raise made.answer
        return httpx.Response(made.answer)

    made = Requests()
    monkeypatch.delenv("SEMPARSE_ENCODER", raising=False)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(time, "sleep", lambda _: None)  # The client waits between its retries.
    hooks = default_client_factory().event_hooks
    transport = httpx.MockTransport(respond)
    huggingface_hub.set_client_factory(lambda: httpx.Client(transport=transport, event_hooks=hooks))
    yield made
    huggingface_hub.set_client_factory(default_client_factory)


@pytest.fixture
def cache(tmp_path):
    def add(weights, commit, name="acme--tiny"):
        folder_with(weights, tmp_path / f"cache/models--{name}/snapshots" / (commit * 40))

    return add


def test_the_variable_does_not_break_a_model_that_it_is_not_for(cache, tmp_path, monkeypatch):
    monkeypatch.setenv("SEMPARSE_ENCODER", folder_with(OTHER, tmp_path / "other"))
    with pytest.raises(InputError, match=r"no connection.*SEMPARSE_ENCODER .* has other weights"):
        read_public(LISTING, ENCODER)
    assert find_public({"own name": OURS}, ENCODER) == (ENCODER, {})
    cache(OURS, "a")
    assert read_public(LISTING, ENCODER)["own name"].equal(OURS)
    assert find_public({"own name": OURS}, ENCODER) == (ENCODER, LISTING)


def test_the_variable_may_name_a_folder_for_each_model(requests, tmp_path, monkeypatch):
    folders = folder_with(OTHER, tmp_path / "other"), folder_with(OURS, tmp_path / "ours")
    monkeypatch.setenv("SEMPARSE_ENCODER", os.pathsep.join(folders))
    assert read_public(LISTING, ENCODER)["own name"].equal(OURS)
    assert find_public({"own name": OURS}, ENCODER) == (ENCODER, LISTING)
    assert not requests


@pytest.mark.parametrize("name", ["acme--tiny", "tiny"])
@pytest.mark.parametrize("revision", ["a" * 40, None])
def test_any_cached_revision_with_the_right_checksums_serves(cache, requests, name, revision):
    encoder = ENCODER._replace(revision=revision)
    cache(OTHER, "b", name)
    with pytest.raises(InputError, match="cannot fetch"):
        read_public(LISTING, encoder)
    cache(OURS, "c", name)
    requests.clear()
    assert read_public(LISTING, encoder)["own name"].equal(OURS) and not requests


LOADERS = {
    "archive": lambda: read_public(LISTING, ENCODER),
    "training": lambda: pretrained.check_settings(ENCODER.name, {}),
    "download": lambda: pretrained.download(ENCODER.name, {}),
}


@pytest.mark.parametrize("loader", LOADERS)
@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (401, "HTTP 401: its name is wrong, or it is private"),
        (403, "HTTP 403: access is forbidden"),
        (404, "HTTP 404: there is no such model"),
        (429, "HTTP 429: there were too many requests"),
        (503, "HTTP 503: the server failed"),
        (httpx.ConnectError("unknown host"), "no connection to Hugging Face: unknown host"),
        (httpx.ReadTimeout("timed out"), "did not answer in time"),
        (httpx.ProxyError("403 Forbidden"), "the proxy refused: 403 Forbidden"),
    ],
    ids=str,
)
def test_a_failed_download_names_its_cause(requests, loader, answer, cause):
    requests.answer = answer
    with pytest.raises(InputError, match=cause) as caught:
        LOADERS[loader]()
    assert "check your" not in str(caught.value)


@pytest.mark.parametrize("loader", LOADERS)
def test_offline_mode_is_named(monkeypatch, loader):
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(InputError, match="HF_HUB_OFFLINE forbids"):
        LOADERS[loader]()

"""`hf://` archives, from a server on this machine that answers as Hugging Face does.

The hub's client reads its variables on import, so `tests.command_line` cannot redirect it.
"""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from allennlp.common import Params
from allennlp.models import load_archive
from huggingface_hub import constants

import predictors
from semparse_experiments.ensembles import write_ensemble
from semparse_experiments.evaluation.run import evaluate
from semparse_models.archives.names import find_archive
from semparse_models.archives.weights import shrink_archive
from semparse_models.errors import InputError
from semparse_models.training.preflight import check_before_training
from tests.support import CONFIGS, SAMPLE, save

NAME, TEXT = "hf://acme/parser", "Kim sold the boat to Sam."


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests.append((self.command, self.path))
        content = self.server.files.get(self.path, b"")
        self.send_response(200 if content else 404)
        if content:
            self.send_header("X-Repo-Commit", hashlib.sha1(content).hexdigest())
            self.send_header("ETag", hashlib.sha256(content).hexdigest())
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(self.server.files.get(self.path, b""))


class Hub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.files, self.requests = {}, []

    def publish(self, content, revision="main", file="model.tar.gz"):
        self.files[f"/acme/parser/resolve/{revision}/{file}"] = content


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with Hub() as server:
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, server.address)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", server.address)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def changed(archive, folder, settings):
    """The content of the archive, with these settings in its model's config."""
    with tarfile.open(archive) as tar:
        tar.extractall(unpacked := folder / "unpacked", filter="data")
    config = json.loads((unpacked / "config.json").read_text())
    save(unpacked / "config.json", json.dumps(config | {"model": config["model"] | settings}))
    return Path(shutil.make_archive(folder / "changed", "gztar", unpacked)).read_bytes()


def test_parse_downloads_an_archive_once_and_no_other_file(hub, archive, tmp_path):
    hub.publish(archive.read_bytes())
    script = Path(sys.executable).with_name("allennlp")
    env = os.environ | {"HF_ENDPOINT": hub.address, "HF_HOME": str(tmp_path / "home")}
    for name in ("HF_TOKEN", "HF_HUB_CACHE", "HF_HUB_OFFLINE"):
        env.pop(name, None)
    output = subprocess.check_output([script, "parse", "--text", TEXT, "--model", NAME], env=env)
    assert json.loads(output)["sentences"][0]["frames"][0]["frame"] == "Commerce_sell"
    downloads = [path for method, path in hub.requests if method == "GET" and "acme" in path]
    assert downloads == ["/acme/parser/resolve/main/model.tar.gz"]


def test_it_stands_wherever_an_archive_does(hub, archive, tmp_path):
    hub.publish(archive.read_bytes())
    assert evaluate(NAME, str(SAMPLE / "dm/dev.sdp"))["dm_f1"] > 0.5
    shrink_archive(NAME, tmp_path / "small.tar.gz")
    write_ensemble([NAME, str(tmp_path / "small.tar.gz")], tmp_path / "both.tar.gz", None)
    check_before_training(Params.from_file(CONFIGS / "sample.jsonnet", {"model.start_from": NAME}))
    hub.requests.clear()
    answer = predictors.load(tmp_path / "both.tar.gz").predict_json({"text": TEXT})
    assert answer["sentences"][0]["frames"] and not hub.requests


def test_a_revision_and_a_file_can_be_named_and_are_kept_for_offline_use(hub, monkeypatch):
    names = {NAME: b"newest", f"{NAME}@v1": b"first", f"{NAME}@v1/small.tar.gz": b"first, small"}
    hub.publish(b"newest")
    hub.publish(b"first", "v1")
    assert find_archive(NAME).read_bytes() == b"newest"
    hub.publish(b"first, small", "v1", "small.tar.gz")
    for name, content in names.items():
        assert find_archive(name).read_bytes() == content
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert find_archive(NAME).read_bytes() == b"newest"


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("hf://parser", "hf://OWNER/NAME"),
        ("hf://acme/parser@", "hf://OWNER/NAME"),
        ("hf://acme/other", "hf://acme/other: cannot fetch model.tar.gz (HTTP 404"),
    ],
)
def test_a_wrong_name_gets_one_message(hub, name, message):
    with pytest.raises(InputError) as caught:
        predictors.load(name)
    assert message in str(caught.value)


def test_its_config_is_not_trusted(hub, archive, tmp_path):
    hub.publish(changed(archive, tmp_path, {"decoder": {"type": "webbrowser.Decoder"}}))
    with pytest.raises(InputError, match="would import and run webbrowser"):
        predictors.load(NAME)


@pytest.mark.parametrize("scheme", ["hf", "http"])
def test_only_the_user_may_name_another_archive_to_download(hub, archive, tmp_path, scheme):
    other = f"{NAME}@other" if scheme == "hf" else f"{hub.address}/other"
    hub.publish(changed(archive, tmp_path, {"tree_decoder": {"type": "cky", "grammar": other}}))
    with pytest.raises(InputError, match="its config would download"):
        predictors.load(NAME)
    assert not any("other" in path for _, path in hub.requests)
    hub.publish(archive.read_bytes(), "plain")
    with pytest.raises(InputError, match="this archive has no grammar"):
        load_archive(archive, overrides={"model.tree_decoder.grammar": f"{NAME}@plain"})

"""Downloads, from a server on loopback."""

import socket
import struct
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from zipfile import ZIP_DEFLATED

import pytest

from semparse_experiments.corpora.downloads import download_folder
from semparse_experiments.corpora.getting import get_corpora
from semparse_models.errors import InputError
from tests.corpora.support import FILES, REPOSITORY, read_files, tiny_corpus, write_files, zipped


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, wanted = self.server, self.headers["Range"]
        server.requests.append((self.path, wanted))
        body = server.files.get(self.path)
        start = int(wanted[len("bytes=") : -1]) if wanted and server.has_ranges else 0
        if body is None or start >= len(body):
            return self.send_error(404 if body is None else 416)
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(body) - start))
        if start:
            self.send_header("Content-Range", f"bytes {start}-{len(body) - 1}/{len(body)}")
        self.end_headers()
        if server.resets:
            self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            self.rfile.close()
            return self.connection.close()
        self.wfile.write(body[start:])

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", False)
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files = {"/tiny.zip": zipped(REPOSITORY)}
        server.requests, server.has_ranges, server.resets = [], True, False
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def leave_part(corpus, into, content):
    """Leaves what a download does if it is killed."""
    folder = download_folder(corpus.sources[0], into / ".semparse-downloads")
    write_files(folder, {".tiny.zip.part": content})


@pytest.mark.parametrize("options", [{}, {"compression": ZIP_DEFLATED}])
def test_an_archive_passes_however_it_is_compressed(server, tmp_path, options):
    server.files["/tiny.zip"] = zipped(REPOSITORY, **options)
    get_corpora([tiny_corpus(f"{server.url}/tiny.zip")], tmp_path)
    assert read_files(tmp_path / "tiny") == FILES
    assert [path.name for path in tmp_path.iterdir()] == ["tiny"]


@pytest.mark.parametrize("has_ranges", [True, False])
def test_a_stopped_download_goes_on(server, tmp_path, has_ranges):
    server.has_ranges = has_ranges
    corpus = tiny_corpus(f"{server.url}/tiny.zip")
    leave_part(corpus, tmp_path, server.files["/tiny.zip"][:100])
    get_corpora([corpus], tmp_path)
    assert server.requests == [("/tiny.zip", "bytes=100-")]
    assert read_files(tmp_path / "tiny") == FILES


def test_a_part_that_the_server_cannot_continue_is_dropped(server, tmp_path):
    corpus = tiny_corpus(f"{server.url}/tiny.zip")
    leave_part(corpus, tmp_path, server.files["/tiny.zip"])
    with pytest.raises(InputError, match="status 416; run the command again"):
        get_corpora([corpus], tmp_path)
    get_corpora([corpus], tmp_path)
    assert read_files(tmp_path / "tiny") == FILES


def test_single_files_are_downloaded_once_each(server, tmp_path):
    corpus = tiny_corpus(f"{server.url}/", files=tuple(FILES))
    server.files["/data/a.txt"] = FILES["data/a.txt"].encode()
    with pytest.raises(InputError, match=r"more/b\.txt: the server answered with status 404"):
        get_corpora([corpus], tmp_path)
    server.files["/data/more/b.txt"] = FILES["data/more/b.txt"].encode()
    get_corpora([corpus], tmp_path)
    assert [path for path, _ in server.requests] == ["/data/a.txt", *["/data/more/b.txt"] * 2]
    assert read_files(tmp_path / "tiny") == FILES


def test_success_deletes_the_downloads_of_an_earlier_run(server, tmp_path):
    first = tiny_corpus(f"{server.url}/tiny.zip")
    second = tiny_corpus(f"{server.url}/late.zip", name="late", folder="late")
    with pytest.raises(InputError, match="status 404"):
        get_corpora([first, second], tmp_path)
    server.files["/late.zip"] = server.files["/tiny.zip"]
    get_corpora([first, second], tmp_path)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["late", "tiny"]


def test_a_broken_connection_gives_a_message(server, tmp_path):
    server.resets = True
    with pytest.raises(InputError, match=r"tiny\.zip: the download failed .*--copies"):
        get_corpora([tiny_corpus(f"{server.url}/tiny.zip")], tmp_path)


@pytest.mark.parametrize(
    "wrong", [zipped(FILES | {"data/a.txt": "Kim stayed.\n"}), b"<p>Log in to this network</p>"]
)
def test_a_wrong_download_is_refused_and_not_kept(server, tmp_path, wrong):
    corpus = tiny_corpus(f"{server.url}/tiny.zip")
    server.files["/tiny.zip"] = wrong
    with pytest.raises(InputError, match="do not have the pinned checksum"):
        get_corpora([corpus], tmp_path)
    assert not (tmp_path / "tiny").exists()
    server.files["/tiny.zip"] = zipped(REPOSITORY)
    get_corpora([corpus], tmp_path)
    assert read_files(tmp_path / "tiny") == FILES


def test_an_archive_cannot_write_outside_its_folder(server, tmp_path):
    server.files["/tiny.zip"] = zipped(FILES | {"data/../../../../escaped.txt": "Out"})
    get_corpora([tiny_corpus(f"{server.url}/tiny.zip")], tmp_path / "into")
    assert not list(tmp_path.rglob("escaped.txt"))


def test_two_corpora_share_a_download(server, tmp_path):
    url = f"{server.url}/tiny.zip"
    get_corpora([tiny_corpus(url), tiny_corpus(url, name="other", folder="other")], tmp_path)
    assert read_files(tmp_path / "other") == FILES
    assert len(server.requests) == 1

"""Making corpora from local copies, the command, and the catalogue."""

import logging
import re
import shutil
import subprocess
from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path

import pytest

from semparse_cli import corpora as command
from semparse_experiments.corpora.catalogue import CATALOGUE
from semparse_experiments.corpora.getting import get_corpora
from semparse_models.errors import InputError
from tests.corpora.support import FILES, REPOSITORY, read_files, tiny_corpus, write_files, zipped

ROOT = Path(__file__).parents[2]


@pytest.fixture
def copies(tmp_path):
    return [write_files(tmp_path / "copies/tiny", REPOSITORY).parent]


@pytest.fixture
def into(tmp_path):
    return tmp_path / "my corpora"


def test_a_folder_is_copied_and_left_as_it_was(copies, into):
    variables = get_corpora([tiny_corpus(variables={"TINY": "data/a.txt"})], into, copies)
    assert variables == {"CORPORA": into, "TINY": into / "tiny/data/a.txt"}
    assert read_files(into / "tiny") == FILES
    assert read_files(copies[0] / "tiny") == REPOSITORY


def test_a_zip_is_found_in_any_folder_of_copies(tmp_path, into):
    second = write_files(tmp_path / "second", {"tiny.zip": zipped(REPOSITORY)})
    get_corpora([tiny_corpus()], into, [tmp_path, second])
    assert read_files(into / "tiny") == FILES


@pytest.mark.skipif(not shutil.which("git"), reason="needs Git")
@pytest.mark.parametrize("is_bare", [False, True])
def test_a_clone_is_read_at_the_pinned_commit(copies, into, tmp_path, is_bare):
    def git(*arguments):
        author = ["-c", "user.name=Kim", "-c", "user.email=kim@example.org"]
        words = ["git", "-C", copies[0] / "tiny", *author, *arguments]
        return subprocess.check_output(words, text=True).strip()

    git("init")
    git("add", ".")
    git("commit", "-m", "First")
    pinned = git("rev-parse", "HEAD")
    write_files(copies[0] / "tiny", {"data/a.txt": "Changed since.\n"})
    git("commit", "-am", "Second")
    git("config", "core.autocrlf", "true")  # As on Windows.
    if is_bare:
        git("clone", "--bare", ".", tmp_path / "tiny.git")
    folders = [tmp_path] if is_bare else copies
    with pytest.raises(InputError, match=f"run `git fetch origin {'1' * 40}`"):
        get_corpora([tiny_corpus(commit="1" * 40)], into, folders)
    get_corpora([tiny_corpus(commit=pinned)], into, folders)
    assert read_files(into / "tiny") == FILES


@pytest.mark.parametrize("path", ["data/a.txt", "data/added.txt"])
def test_a_changed_copy_is_refused(copies, into, path):
    write_files(copies[0] / "tiny", {path: "Something else.\n"})
    with pytest.raises(InputError, match="tiny: its files do not have the pinned checksum"):
        get_corpora([tiny_corpus()], into, copies)
    assert not list(into.iterdir())


def test_what_is_lacking_is_refused_before_any_work(copies, into):
    tiny = tiny_corpus()
    absent = tiny_corpus(name="b", folder="b", sources=(replace(tiny.sources[0], name="far"),))
    with pytest.raises(InputError, match="found no copy of far in"):
        get_corpora([tiny, absent], into, copies)
    with pytest.raises(InputError, match=r"pip install 'semparse-models\[unheard_of\]'"):
        get_corpora([tiny, tiny_corpus(name="b", folder="b", extra="unheard_of")], into, copies)
    assert not into.exists()


def test_a_stopped_run_keeps_its_finished_corpora_and_no_half_of_one(copies, into):
    def stop(output, source):
        (output / "half.txt").touch()
        raise KeyboardInterrupt

    second = tiny_corpus(name="second", folder="deep/second")
    with pytest.raises(KeyboardInterrupt):
        get_corpora([tiny_corpus(), replace(second, make=stop)], into, copies)
    assert [path.name for path in into.iterdir()] == ["tiny"]
    write_files(into, {".semparse-unfinished/output/half.txt": "Left by kill -9"})
    get_corpora([tiny_corpus(make=stop), second], into, copies)
    assert read_files(into / "deep/second") == FILES


def test_a_folder_with_something_else_is_never_replaced(copies, into):
    get_corpora([tiny_corpus()], into, copies)
    write_files(into / "mine", {"notes.txt": "Mine"})
    for corpus in tiny_corpus(revision=2), tiny_corpus(folder="mine"):
        with pytest.raises(InputError, match="not the tiny that this release makes; move it"):
            get_corpora([corpus], into, copies)
    assert read_files(into / "mine") == {"notes.txt": "Mine"}


def test_a_recipe_gets_the_corpora_that_it_needs(copies, into):
    def shout(output, tiny):
        (output / "loud.txt").write_text((tiny / "data/a.txt").read_text().upper())

    tiny = tiny_corpus(variables={"TINY": "data"})
    loud = tiny_corpus(name="loud", folder="loud", sources=(), needs=(tiny,), make=shout)
    assert get_corpora([loud], into, copies)["TINY"] == into / "tiny/data"
    assert read_files(into / "loud") == {"loud.txt": "KIM LEFT.\n"}


def test_the_first_corpus_sets_a_shared_variable_and_each_shows_its_terms(copies, into, caplog):
    caplog.set_level(logging.INFO)
    first = tiny_corpus(variables={"TRAIN": "data"})
    second = replace(first, name="second", folder="second", is_noncommercial=True)
    assert get_corpora([first, second], into, copies)["TRAIN"] == into / "tiny/data"
    assert "tiny: Ours, CC0" in caplog.messages
    assert "second: Ours, CC0. NOT FOR COMMERCIAL USE" in caplog.messages
    assert "TRAIN is set by an earlier corpus" in caplog.text


def run(*arguments):
    parser = ArgumentParser()
    command.add_arguments(parser)
    command.run(parser.parse_args(map(str, arguments)))


def test_a_shell_reads_the_printed_variables(copies, tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(CATALOGUE, "tiny", tiny_corpus(variables={"TINY": "data/a.txt"}))
    monkeypatch.chdir(tmp_path)
    run("get", "tiny", "--into", "Kim's $HOME", "--copies", "copies")
    script = capsys.readouterr().out + "cd /; sh -c 'cat \"$TINY\"'"
    assert subprocess.check_output(script, shell=True, text=True) == "Kim left.\n"


def test_a_misspelt_name(copies, into):
    with pytest.raises(InputError, match="no corpus 'framnet'; did you mean 'framenet'"):
        run("get", "framnet", "--into", into, "--copies", *copies)


def test_the_list_says_what_is_not_for_commercial_use(capsys):
    run("list")
    entries = capsys.readouterr().out.split("\n\n")
    marked = {entry.partition(":")[0] for entry in entries if "NOT FOR COMMERCIAL USE" in entry}
    assert marked == {"framenet-1.5", "ptb-sample", "reuters", "status-reuters", "wsj"}


def test_the_catalogue_sets_each_corpus_variable_of_the_configs():
    configs = "".join(path.read_text("utf-8") for path in ROOT.glob("training_configs/**/*sonnet"))
    read = set(re.findall(r"extVar\('(\w+_(?:TRAIN|DEV|FRAMES|VECTORS)|FRAMENET\w+)'", configs))
    assert "SDP_TRAIN" in read
    assert read <= {name for corpus in CATALOGUE.values() for name in corpus.variables}


@pytest.mark.parametrize("corpus", CATALOGUE.values(), ids=CATALOGUE)
def test_each_corpus_is_pinned_and_documented(corpus):
    page = (ROOT / "docs/corpora.md").read_text("utf-8")
    assert f"| `{corpus.name}` |" in page
    for source in corpus.sources:
        assert re.fullmatch("[0-9a-f]{64}", source.sha256)
        assert re.search(r"/[0-9a-f]{40}\b|-\d+\.\d+\.\d+/", source.url)

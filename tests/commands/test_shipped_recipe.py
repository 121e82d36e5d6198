"""`make models`, with a tiny encoder and the sample in place of the public corpora."""

import json
import shlex
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from semparse_experiments.corpora.catalogue import CATALOGUE
from semparse_experiments.corpora.getting import _variables, _with_needs
from tests.command_line import allennlp
from tests.corpora.support import write_files
from tests.support import CONFIGS, SAMPLE, read, save, written

MAKEFILE = CONFIGS / "shipped/Makefile"
TASKS = {"frames", "propositions", "dependencies", "tree", "entities", "status", "mentions"}
EXAMPLE = """<frameset><roleset id="sell.01"><example><text>Ana sold a cart</text><propbank>
<rel relloc="1">sold</rel><arg type="ARG0" start="0" end="0">Ana</arg>
</propbank></example></roleset></frameset>"""


def written_corpora():
    files = {"gap/development.tsv": "Text\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB"}
    files["gap/development.tsv"] += "\tB-offset\tB-coref\n"
    files["gap/development.tsv"] += "Kim met Ana, her aunt.\ther\t13\tKim\t0\tTRUE\tAna\t8\tFALSE\n"
    files["wikipedia/articles.jsonl"] = json.dumps({"text": "Lee sold her cart to Acme. " * 30})
    files["status/test/a.txt"] = "Kim [left|A]."
    files["propbank/frames/examples.xml"] = EXAMPLE
    for part in "train", "dev":
        files |= {
            f"gum/{part}.conllu": written(
                read(SAMPLE / f"coreference/{part}.txt", "stories"), "conllu"
            ),
            f"gum/{part}.mrg": f"(ROOT (NN {part}))",
            f"litbank/{part}.ids": part,
            f"litbank/coref/tsv/{part}.txt": f"Kim took the {part} .",
            f"litbank/coref/tsv/{part}.ann": "MENTION\tT1\t0\t0\t0\t0\tKim\tPER\tPROP",
            f"litbank/quotations/tsv/{part}.ann": "",
            f"stories/{part}/a.txt": f"[Lee|P1 name] saw the {part}.",
            f"status/{part}/a.txt": f"Kim did not [see|N|not] the {part}.",
            f"implied_agents/{part}/a.txt": f"[ARG0: Kim] [*sell.01: sold] the {part}. [partial]",
        }
    return files


def sample_corpora(folder):
    """The corpora that are made from others come from their own recipes."""
    copies = {"framenet": "framenet", "dm": "dm", "trees": "craft"}
    for name, corpus in [
        *copies.items(),
        *((n, "ewt") for n in ("propbank", "syntax", "entities")),
    ]:
        shutil.copytree(SAMPLE / name, folder / CATALOGUE[corpus].folder, dirs_exist_ok=True)
    shutil.copytree(SAMPLE / "propbank/frames", folder / "propbank/frames")
    write_files(folder, written_corpora())
    with (folder / "ewt/train.conllu").open("a") as treebank:
        for suffix, kind in ("gold_conll", "propbank"), ("iob2", "columns"):
            for document in read(folder / f"ewt/train.{suffix}", kind):
                for number, word in enumerate(document.sentences[0].words, start=1):
                    print(number, word, *"_X__", number - 1, "dep", *"__", sep="\t", file=treebank)
                print(file=treebank)
    for corpus in (CATALOGUE[name] for name in ("propbank-examples", "joined", "lessons")):
        needs = (folder / needed.folder for needed in corpus.needs)
        corpus.make(write_files(folder / corpus.folder, {}), *needs)


def program_that_downloads_nothing(folder):
    """`allennlp`, but `corpora get` only prints the variables of the Makefile's corpora."""
    names = MAKEFILE.read_text().partition("CORPUS_NAMES :=")[2].partition("#")[0]
    corpora = [CATALOGUE[name] for name in names.replace("\\", "").split()]
    variables = _variables([*corpora, *_with_needs(corpora)], folder.resolve() / "corpora")
    exports = "".join(
        f"export {name}={shlex.quote(str(path))}\n" for name, path in variables.items()
    )
    real = shlex.quote(str(Path(sys.executable).with_name("allennlp")))
    only_print = f'[ "$1" = corpora ] && exec printf %s {shlex.quote(exports)}'
    script = f'#!/bin/sh\n{only_print}\nexec {real} "$@"\n'
    save(folder / "allennlp", script).chmod(0o755)
    return "./allennlp"


@pytest.mark.slow
def test_one_command_makes_both_models_and_goes_on_after_a_stop(tmp_path, tiny_transformer):
    folder = tmp_path / "my models"
    sample_corpora(folder / "corpora")
    overrides = {"model.encoder.model_name": str(tiny_transformer), "trainer.num_epochs": 1}
    flags = f"TRAIN_FLAGS=--overrides {shlex.quote(json.dumps(overrides))}"
    command = ["make", "-f", MAKEFILE, flags, f"ALLENNLP={program_that_downloads_nothing(folder)}"]

    def make(*more):
        done = subprocess.run([*command, *more], cwd=folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr[-3000:]
        return done.stdout

    assert make("taught/dm/00.jsonl").count("allennlp teach") == 1
    rest = make()
    assert "english_large.jsonnet" not in rest and "lessons/dm/" not in rest
    assert "allennlp" not in make()
    for archive in folder / "english.tar.gz", folder / "english-large.tar.gz":
        analysis = allennlp("parse", "--model", archive, "--text", "Kim sold it.").json()
        (sentence,) = analysis["sentences"]
        assert set(sentence) >= TASKS and "deprel" in sentence["tokens"][0]
        with tarfile.open(archive) as files:
            config = files.extractfile("config.json").read().decode()
        assert str(folder) not in config and "start_from" not in config

"""The English Web Treebank, with the labels that four projects have given it."""

import json
import logging
from functools import partial
from pathlib import Path

from semparse_experiments.corpora.corpus import SPLITS, Corpus, train_and_dev, write_lines
from semparse_experiments.corpora.sources import github
from semparse_experiments.corpora.treebanks import join_conllu
from semparse_experiments.corpora.web_treebank import factuality, skeletons
from semparse_experiments.corpora.web_treebank.sentences import (
    WebSentence,
    prose_lines,
    read_document,
)

logger = logging.getLogger(__name__)

_DOCUMENTS = "not-to-release/sources"
_UD_SPLITS = "not-to-release/file-lists"
_SKELETONS = "data/google/ewt"
_PROPBANK_SPLITS = "docs/evaluation"
_names = partial(github, "UniversalNER/UNER_English-EWT")


def _join_propbank(output: Path, split: str, ud: Path, propbank: Path) -> list[WebSentence]:
    """Writes the split's roles, trees and prose, and returns all its sentences."""
    sentences: list[WebSentence] = []
    tables: list[skeletons.Table] = []
    prose: list[str] = []
    for entry in (propbank / _PROPBANK_SPLITS / f"ewt.{split}.txt").read_text("utf-8").split():
        genre, part, name = entry.removesuffix(".conllu").split("/")
        document = read_document(ud / _DOCUMENTS / genre / f"{name}.conllu")
        skeleton = propbank / _SKELETONS / genre / part / f"{name}.gold_skel"
        sentences += document
        tables += skeletons.fill_skeleton(skeleton, document)
        prose += prose_lines(genre, document)
    write_lines(output / f"{split}.gold_conll", map(skeletons.format_columns, tables))
    write_lines(output / f"{split}.mrg", map(skeletons.format_tree, tables))
    write_lines(output / f"{split}.prose.jsonl", prose)
    logger.info("  %s: %d of %d sentences match PropBank's", split, len(tables), len(sentences))
    return sentences


def _make(output: Path, ud: Path, propbank: Path, decomp: Path, *names: Path) -> None:
    sentences: dict[str, WebSentence] = {}
    for split in SPLITS:
        documents = (ud / _UD_SPLITS / f"files.{split}").read_text("utf-8").split()
        join_conllu((ud / _DOCUMENTS / name for name in documents), output / f"{split}.conllu")
        sentences |= {each.id: each for each in _join_propbank(output, split, ud, propbank)}
    rated = list(factuality.rated_sentences(decomp, sentences))
    for split in SPLITS:
        lines = (json.dumps(each, ensure_ascii=False) for own, each in rated if own == split)
        write_lines(output / f"{split}.factuality.jsonl", lines)
    for path in [path for folder in names for path in folder.iterdir()]:
        path.rename(output / path.name.removeprefix("en_ewt-ud-"))


EWT = Corpus(
    name="ewt",
    summary="Web text, with PropBank roles, trees, factuality, UD, names and sentence ends",
    licence=(
        "UD English-EWT, the PropBank project, Universal Decompositional Semantics and "
        "Universal NER, each CC BY-SA 4.0; the texts remain their authors'"
    ),
    folder="ewt",
    sources=(
        github(
            "UniversalDependencies/UD_English-EWT",
            "15d613d8447b3478787d4c278730a1e48a945efb",
            [f"{_DOCUMENTS}/*.conllu", f"{_UD_SPLITS}/files.*"],
            sha256="e4488a6497f98338febadb13a49c823e63cf3d684d0944312f261b8e144ff56f",
        ),
        github(
            "propbank/propbank-release",
            "4abade0b53ce4a181e1d98b3518101c1a44d395a",
            [f"{_SKELETONS}/*.gold_skel", *(f"{_PROPBANK_SPLITS}/ewt.{s}.txt" for s in SPLITS)],
            sha256="6b8392d49190ad66e8a6c10913a476706f2082118c2feabb845db658ae4a08b7",
        ),
        github(
            "decompositional-semantics-initiative/decomp",
            "973705b0c8f0c82701126ac4d8e1e2186bdcab21",
            [factuality.RATINGS, factuality.SENTENCE_IDS],
            sha256="20d877917f4116e3250e8afc49aec2628a14a7c58208e32f65c5822c7d713beb",
        ),
        _names(
            "0c7ce0debb13a7d304da656f16309397e8ff36ef",
            ["en_ewt-ud-train.iob2"],
            sha256="0c0f676afd3bfcda63a7f72c5af005b99e70f69134c067c1965eafc6582eb454",
        ),
        _names(
            "8ed072de2fd24022cc62458997fe96a8fe191ea4",
            ["en_ewt-ud-dev.iob2", "en_ewt-ud-test.iob2"],
            sha256="03663bb7999a4b7aafe93c5c6f3402643734c7dc0c7e6a8b77194002bbeb7f9a",
        ),
    ),
    make=_make,
    variables={
        **train_and_dev("PROPBANK", "gold_conll"),
        **train_and_dev("FACTUALITY", "factuality.jsonl"),
        **train_and_dev("SYNTAX", "conllu"),
        **train_and_dev("ENTITIES", "iob2"),
        "PROSE_DEV": "dev.prose.jsonl",
    },
)

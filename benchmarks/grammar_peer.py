"""Runs the Berkeley Parser and ours, one after the other, on the same cores.

`learn` trains four cycles with each. `parse` then gives both the Berkeley Parser's grammar. Times
are of whole commands with default settings, start-up included, once our code is compiled. Our
parse is short, so its time is the median of three runs.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from semparse_models.formats.codecs import read_documents
from semparse_models.formats.corpora import brackets
from semparse_models.formats.grammars import berkeley
from semparse_models.formats.source import Source
from semparse_models.grammar.cky.batches import Problem
from semparse_models.grammar.parser import GrammarParser
from semparse_models.metrics.brackets import BracketMetric
from semparse_models.structures import Sentence
from semparse_models.structures.records import TREES
from semparse_models.threads import limit_cores

ALLENNLP = str(Path(sys.executable).with_name("allennlp"))
CONFIGS = Path(__file__).resolve().parent.parent / "training_configs/grammar"


class Cost(NamedTuple):
    seconds: float
    processor_seconds: float
    gigabytes: float

    def __str__(self) -> str:
        times = f"{self.seconds:.1f} s ({self.processor_seconds:.1f} on the processor)"
        return f"{times}, {self.gigabytes:.1f} GB"


def run(*command: object, output: Path) -> Cost:
    start = time.perf_counter()
    with output.open("w") as stream, output.with_suffix(".err").open("w") as errors:
        process = subprocess.Popen(list(map(str, command)), stdout=stream, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command[0]} failed; see {errors.name}")
    return Cost(
        time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 2**20
    )


def java(jar: str, tool: str) -> list[str]:
    return [
        "java",
        "-Xmx3500m",
        "-Dfile.encoding=UTF-8",
        "-cp",
        jar,
        f"edu.berkeley.nlp.PCFGLA.{tool}",
    ]


def sentences(path: str | Path, format_name: str) -> list[Sentence]:
    return [
        s
        for document in read_documents(Source.parse(path), format_name)
        for s in document.sentences
    ]


def f1(gold: Sequence[Sentence], found: Sequence[Sentence]) -> float:
    scorer = BracketMetric(gold_tags=True)
    for pair in zip(gold, found, strict=True):
        scorer.add(*pair)
    return 100 * scorer.results()["f1"]


def our_parse(archive: Path, gold: Sequence[Sentence], work: Path) -> tuple[Cost, float]:
    inputs, output = work / "dev.jsonl", work / "ours.jsonl"
    inputs.write_text("".join(json.dumps({"tokens": sentence.words}) + "\n" for sentence in gold))
    command = ALLENNLP, "parse", inputs, "--model", archive
    run(*command, output=output)  # It compiles the kernels.
    costs = sorted(run(*command, output=output) for _ in range(3))
    return costs[1], f1(gold, sentences(output, "jsonl"))


def warm_up(work: Path) -> None:
    run(
        ALLENNLP,
        "train",
        CONFIGS / "sample.jsonnet",
        "-f",
        "-s",
        work / "sample",
        output=work / "log",
    )


def learn(args: argparse.Namespace, gold: Sequence[Sentence]) -> None:
    work, costs = args.work, {}
    if args.jar:
        trees = (
            sentence.tree.stripped()
            for sentence in sentences(os.environ["TREEBANK_TRAIN"], "brackets")
            if sentence.tree
        )
        text = "".join(f"(ROOT {brackets.format_tree(tree)})\n" for tree in trees if tree.leaves)
        (work / "train.mrg").write_text(text, "utf-8")
        flags = "-path", work / "train.mrg", "-treebank", "SINGLEFILE", "-SMcycles", 4
        costs["Berkeley"] = run(
            *java(args.jar, "GrammarTrainer"),
            *flags,
            "-out",
            work / "peer.gr",
            output=work / "peer.log",
        )
        print(f"Berkeley: {costs['Berkeley']}", flush=True)
    warm_up(work)
    # Like the Berkeley Parser, it parses no development set, and keeps sentences that recur there.
    overrides = json.dumps({"validation_data_path": None, "data_loader.held_out": None})
    options = "-f", "-s", work / "ours", "--overrides", overrides
    costs["ours"] = run(
        ALLENNLP, "train", CONFIGS / "split_merge.jsonnet", *options, output=work / "log"
    )
    print(f"ours: {costs['ours']}")
    if args.jar:
        print(f"Ours is {costs['Berkeley'].seconds / costs['ours'].seconds:.1f} times as fast.")
    print(f"Our grammar's F1: {our_parse(work / 'ours/model.tar.gz', gold, work)[1]:.2f}")


def parse(args: argparse.Namespace, gold: Sequence[Sentence]) -> None:
    work, results, prefix = args.work, {}, args.grammar or args.work / "peer"
    if args.jar:
        run(
            *java(args.jar, "WriteGrammarToTextFile"),
            work / "peer.gr",
            work / "peer",
            output=work / "log",
        )
        text = "".join(" ".join(map(brackets.escape, sentence.words)) + "\n" for sentence in gold)
        (work / "dev.txt").write_text(text, "utf-8")
        flags = "-gr", work / "peer.gr", "-inputFile", work / "dev.txt", "-maxLength", 500
        threads = ("-nThreads", args.cores) if args.cores > 1 else ()
        cost = run(*java(args.jar, "BerkeleyParser"), *flags, *threads, output=work / "peer.mrg")
        lines = (work / "peer.mrg").read_text("utf-8").split("\n")
        trees = [
            None if line == "(())" else brackets.parse_tree(line) for line in lines[: len(gold)]
        ]
        found = [
            sentence.with_annotation(TREES, tree)
            for sentence, tree in zip(gold, trees, strict=True)
        ]
        results["Berkeley"] = cost, f1(gold, found)
    run(
        ALLENNLP, "grammar", "import", prefix, "--output", work / "peer.tar.gz", output=work / "log"
    )
    results["ours"] = our_parse(work / "peer.tar.gz", gold, work)
    for name, (cost, score) in results.items():
        print(f"{name}: F1 {score:.2f}, {len(gold) / cost.seconds:.1f} sentences/s, {cost}")
    if args.jar:
        ratio = results["Berkeley"][0].seconds / results["ours"][0].seconds
        print(f"Ours is {ratio:.1f} times as fast.")
    parser, problems = (
        GrammarParser([berkeley.read(prefix)]),
        [Problem(sentence.words) for sentence in gold],
    )
    parser.parse(problems[:1])
    start = time.perf_counter()
    parser.parse(problems)
    print(f"Ours, once loaded: {len(gold) / (time.perf_counter() - start):.1f} sentences/s")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, epilog="It reads TREEBANK_TRAIN and TREEBANK_DEV."
    )
    parser.add_argument("job", choices=["learn", "parse"])
    parser.add_argument("work", type=Path, help="a folder for the grammars and the parses")
    parser.add_argument("--jar", help="BerkeleyParser-1.7.jar")
    parser.add_argument(
        "--grammar", metavar="PREFIX", help="a text grammar, to parse with no --jar"
    )
    parser.add_argument("--cores", type=int, default=1)
    args = parser.parse_args()
    if not args.jar:
        print("The Berkeley Parser is not compared: give --jar.")
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: args.cores])
    limit_cores(args.cores)
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package has its bytecode.
    args.work.mkdir(parents=True, exist_ok=True)
    {"learn": learn, "parse": parse}[args.job](
        args, sentences(os.environ["TREEBANK_DEV"], "brackets")
    )


if __name__ == "__main__":
    main()

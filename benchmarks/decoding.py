"""Times the decoders on a trained model's scores for FrameNet sentences, on one core.

A sentence's work is its DM graph and all its targets' parses. The AD³ solvers get the paper's graph
over every part that the model kept, in logic factors, and only their solving is timed. The `dp`
and `ad3` decoders are timed whole, from scores to solutions.
"""

import argparse
import logging
import pickle
import subprocess
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from allennlp.common.plugins import import_plugins
from allennlp.models import load_archive
from more_itertools import chunked

from semparse_models.decoders.ad3 import Ad3Decoder
from semparse_models.decoders.decoder import Decoder
from semparse_models.decoders.dp import DynamicProgramDecoder
from semparse_models.formats.codecs import read_documents
from semparse_models.formats.source import Source
from semparse_models.inference import ad3
from semparse_models.inference.factor_graphs import add_arcs, add_frames
from semparse_models.inference.relaxation import round_arcs, round_frames
from semparse_models.structures import Sentence
from semparse_models.structures.parts import ArcParts, Doubles, FrameParts
from semparse_models.threads import limit_cores

BATCH = 16
#: For each graph: the seconds that it took, its posteriors and its bound.
Solver = Callable[[Sequence[ad3.FactorGraph]], list[tuple[float, Doubles, float]]]


class Problems(NamedTuple):
    frames: list[FrameParts]
    graphs: list[ArcParts]


class Run(NamedTuple):
    frame_seconds: float
    graph_seconds: float
    frames: list[Any]
    graphs: list[Any]

    @property
    def seconds(self) -> float:
        return self.frame_seconds + self.graph_seconds


@torch.no_grad()
def scored(archive: str, sentences: list[Sentence]) -> Iterator[Problems]:
    model = load_archive(archive).model.eval()
    for chunk in chunked(sentences, BATCH):
        batch = model.encode([sentence.without_answers() for sentence in chunk])
        frames = [
            parts for _, chunk in model.tasks["frames"].scored_problems(batch) for parts in chunk
        ]
        yield Problems(
            frames, [parts for chunk in model.tasks["dm"].scored_problems(batch) for parts in chunk]
        )


def frame_f1(archive: str, sentences: list[Sentence]) -> float:
    model = load_archive(archive, overrides={"model.decoder": {"type": "ad3"}}).model.eval()
    with torch.no_grad():
        for chunk in chunked(sentences, BATCH):
            model(chunk)
    return float(model.get_metrics(reset=True)["frames_f1"])


def timed(function: Callable[[Any], Any], argument: Any) -> tuple[float, Any]:
    """The faster of two calls, so that compiling and cold caches do not count."""
    times = []
    for _ in range(2):
        start = time.perf_counter()
        result = function(argument)
        times.append(time.perf_counter() - start)
    return min(times), result


def by_decoder(decoder: Decoder, problems: Problems) -> Run:
    frame_seconds, frames = timed(decoder.frames, problems.frames)
    graph_seconds, graphs = timed(decoder.arcs, problems.graphs)
    return Run(frame_seconds, graph_seconds, frames, graphs)


def our_solver(graphs: Sequence[ad3.FactorGraph]) -> list[tuple[float, Doubles, float]]:
    answers = (timed(ad3.solve, graph) for graph in graphs)
    return [(seconds, answer.posteriors, answer.bound) for seconds, answer in answers]


def peer_solver(python: str) -> Solver:
    def solve(graphs: Sequence[ad3.FactorGraph]) -> list[tuple[float, Doubles, float]]:
        lists = [[array.tolist() for array in graph.arrays()[:6]] for graph in graphs]
        command = [python, str(Path(__file__).with_name("ad3_peer.py"))]
        output = subprocess.check_output(command, input=pickle.dumps(lists))
        return [
            (seconds, np.array(posteriors), bound)
            for seconds, posteriors, bound in pickle.loads(output)
        ]

    return solve


def by_solver(solver: Solver, problems: Problems) -> Run:
    count = len(problems.frames)
    graphs = [ad3.FactorGraph() for _ in (*problems.frames, *problems.graphs)]
    parses = [add_frames(g, p, False, False) for g, p in zip(graphs, problems.frames, strict=False)]
    arcs = [add_arcs(g, p, False)[1] for g, p in zip(graphs[count:], problems.graphs, strict=True)]
    answers = solver(graphs)
    of_frames = [
        (frames.centred(posteriors), arguments.centred(posteriors), bound)
        for (frames, arguments), (_, posteriors, bound) in zip(parses, answers, strict=False)
    ]
    of_arcs = [
        (graph.centred(p), b) for graph, (_, p, b) in zip(arcs, answers[count:], strict=True)
    ]
    seconds = [taken for taken, _, _ in answers]
    return Run(
        sum(seconds[:count]),
        sum(seconds[count:]),
        round_frames(problems.frames, of_frames),
        round_arcs(problems.graphs, of_arcs),
    )


def joined(runs: Sequence[Run]) -> Run:
    return Run(
        sum(run.frame_seconds for run in runs),
        sum(run.graph_seconds for run in runs),
        [solution for run in runs for solution in run.frames],
        [solution for run in runs for solution in run.graphs],
    )


def in_turns(
    methods: dict[str, Callable[[Problems], Run]], batches: dict[str, list[Problems]]
) -> dict[str, dict[str, Run]]:
    """Runs each method on each model's batches, and returns the totals by model and by method.

    They all take turns at every batch, so that a drift in the machine's speed favours none.
    """
    runs: dict[str, dict[str, list[Run]]] = {model: defaultdict(list) for model in batches}
    for same_sentences in zip(*batches.values(), strict=True):
        for name, method in methods.items():
            for model, problems in zip(batches, same_sentences, strict=True):
                runs[model][name].append(method(problems))
    return {model: {name: joined(runs[model][name]) for name in methods} for model in batches}


def comparison(found: list[Any], best: list[Any]) -> str:
    """How many solutions score below those of `dp`, and above those that it calls exact."""
    gaps = [(a.score - b.score, b.exact) for a, b in zip(found, best, strict=True)]
    return f"{sum(g < -1e-3 for g, _ in gaps)}, {sum(g > 1e-3 and exact for g, exact in gaps)}"


def report(runs: dict[str, Run], sentences: int) -> None:
    dp = runs["dp"]
    exact = np.mean([solution.exact for solution in dp.frames])
    print(f"{sentences} sentences, {len(dp.frames)} targets. dp is exact on {exact:.2%} of them.\n")
    print("| | frames, ms a sentence | DM, ms | time / dp | parses below dp's, above | graphs |")
    print("|---" * 6 + "|")
    for name, run in runs.items():
        times = " | ".join(f"{1000 * seconds / sentences:.2f}" for seconds in run[:2])
        scores = f"{comparison(run.frames, dp.frames)} | {comparison(run.graphs, dp.graphs)}"
        print(f"| {name} | {times} | {run.seconds / dp.seconds:.1f} | {scores} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", help="a model with pruners and cross-task parts")
    parser.add_argument("data", help="FrameNet sentences, as in fndata-1.7#dev")
    parser.add_argument("--peer", metavar="PYTHON", help="an interpreter that has the ad3 package")
    parser.add_argument("--penalised", metavar="ARCHIVE", help="its twin with the ℓ1 penalty")
    parser.add_argument("--every", type=int, default=1, help="take one sentence in so many")
    args = parser.parse_args()
    logging.disable(logging.INFO)
    import_plugins()
    documents = read_documents(Source.parse(args.data), "framenet")
    sentences = [
        sentence for document in documents for sentence in document.sentences if sentence.frames
    ]
    sentences = sentences[:: args.every]
    archives = {"without": args.archive} | ({"with": args.penalised} if args.penalised else {})
    batches = {name: list(scored(archive, sentences)) for name, archive in archives.items()}

    limit_cores(1)
    methods: dict[str, Callable[[Problems], Run]] = {
        "dp": lambda problems: by_decoder(DynamicProgramDecoder(), problems),
        "ad3 decoder": lambda problems: by_decoder(Ad3Decoder(), problems),
        "our solver": lambda problems: by_solver(our_solver, problems),
    }
    if args.peer:
        methods["C++ package"] = lambda problems: by_solver(peer_solver(args.peer), problems)
    else:
        print("The C++ package is not compared: give --peer.")
    results = in_turns(methods, batches)
    for name in archives:
        f1 = frame_f1(archives[name], sentences)
        print(f"\n{name.capitalize()} the ℓ1 penalty: frame F1 {100 * f1:.2f} by the ad3 decoder.")
        report(results[name], len(sentences))
    for method in methods if args.penalised else ():
        ratio = results["without"][method].frame_seconds / results["with"][method].frame_seconds
        print(f"The penalty makes frames {ratio:.1f} times as fast for: {method}")


if __name__ == "__main__":
    main()

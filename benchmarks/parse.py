"""Times `allennlp parse` against its model's bare encoder, and measures its memory.

The encoder gets its sentences ready cut and sorted by length. Parsing is timed from lines of text
to lines of JSON. The two take turns on the same lines, so the ratio holds on any idle machine.
"""

import argparse
import io
import os
import resource
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Sequence
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
from more_itertools import chunked

from benchmarks.workload import even_sample, sentences_in, warm_up
from predictors.analyser import batches_by_length
from predictors.loading import open_for_whole_process
from predictors.selection import Selection
from semparse_models.formats import jsonl
from semparse_models.structures import Document
from semparse_models.text.segmentation import as_one_sentence

_WINDOW = 256


def report_speed(archive: str, lines: Sequence[str], frames: str | None, other: str | None) -> None:
    predictor, seconds = open_for_whole_process(archive), defaultdict[str, float](float)
    model = predictor._model
    choices = {"every task": (predictor, predictor.select())}
    choices |= {f"--tasks {task}": (predictor, predictor.select(task)) for task in model.tasks}
    if frames:
        choices[f"--frames {frames}"] = predictor, predictor.select(frames=frames)
    if other:
        choices[f"every task, with {other}"] = open_for_whole_process(other), Selection()
    for parser in {parser for parser, _ in choices.values()}:
        warm_up(parser)
    for window in chunked(lines, _WINDOW):
        for name, (parser, selection) in choices.items():
            start = time.perf_counter()
            answers = parser.stream(({"sentence": line} for line in window), _WINDOW, selection)
            jsonl.write(
                (answer for answer in answers if isinstance(answer, Document)), io.StringIO()
            )
            seconds[name] += time.perf_counter() - start
        sentences = [
            sentence for line in window for sentence in as_one_sentence(line, model.vocab.language)
        ]
        batches = list(batches_by_length(dict(enumerate(map(len, sentences))), model.batch_words))
        start = time.perf_counter()
        with torch.inference_mode():
            for batch in batches:
                model.encoder([sentences[index] for index in batch])
        seconds["bare encoder"] += time.perf_counter() - start
    words = sum(len(line.split()) for line in lines) / len(lines)
    print(f"{len(lines):,} lines of {words:.0f} words, on {torch.get_num_threads()} cores\n")
    print("| work | sentences/s | share of the bare encoder's |\n|---|---|---|")
    for name, spent in seconds.items():
        print(f"| {name} | {len(lines) / spent:.0f} | {seconds['bare encoder'] / spent:.0%} |")


def report_lengths(archive: str) -> None:
    """Every other word is a verb, and so has a frame and a proposition."""
    predictor, random = open_for_whole_process(archive), np.random.default_rng(0)
    verbs, others = "bought sold took gave made ran said broke", "Kim Lee it them cars and then"
    warm_up(predictor)
    seconds = {}
    for length in 50, 500:
        words = [random.choice((verbs if n % 2 else others).split()) for n in range(2000)]
        start = time.perf_counter()
        list(predictor.pipe({"tokens": list(map(str, run))} for run in chunked(words, length)))
        seconds[length] = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"A word of 500 takes {seconds[500] / seconds[50]:.1f} times as long as a word of 50.")
    print(f"Peak memory is {peak:.0f} MB, on {torch.get_num_threads()} cores.")


def report_memory(archive: str, lines: Sequence[str], counts: Sequence[int]) -> None:
    print("| lines | seconds | peak MB |\n|---|---|---|", flush=True)
    script = Path(sys.executable).with_name("allennlp")
    for count in counts:
        with TemporaryDirectory() as folder:
            path, start = Path(folder, "lines.txt"), time.perf_counter()
            path.write_text("".join(f"{line}\n" for line in islice(cycle(lines), count)), "utf-8")
            flags = ["--model", archive, "--from", "lines", "--output", os.devnull]
            _, status, usage = os.wait4(subprocess.Popen([script, "parse", path, *flags]).pid, 0)
        if status:
            sys.exit("allennlp parse failed.")
        spent = time.perf_counter() - start
        print(f"| {count:,} | {spent:.0f} | {usage.ru_maxrss / 1024:.0f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive")
    parser.add_argument("text", type=Path, help="a sentence on each line")
    parser.add_argument("--lines", type=int, default=1024, help="how many to time")
    parser.add_argument("--frames", help="also time this value of --frames")
    parser.add_argument("--beside", metavar="ARCHIVE", help="also time this model")
    parser.add_argument("--memory", type=int, nargs="+", metavar="LINES", help="measure only this")
    parser.add_argument("--long", action="store_true", help="only time very long sentences")
    args = parser.parse_args()
    lines = sentences_in(args.text)
    if args.long:
        report_lengths(args.archive)
    elif args.memory:
        report_memory(args.archive, lines, args.memory)
    else:
        report_speed(args.archive, even_sample(lines, args.lines), args.frames, args.beside)


if __name__ == "__main__":
    main()

"""Times unpruned Viterbi on a GPU, with each kind of kernel, and checks it against the CPU.

Times include looking words up, transfers and tree recovery. It needs only numpy, numba and CuPy.
"""

import argparse
import re
import sys
import time
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from benchmarks.operations import operations
from semparse_models.errors import InputError
from semparse_models.formats import berkeley
from semparse_models.grammar.cky.batches import Problem
from semparse_models.grammar.cuda import compiler, rule_tables
from semparse_models.grammar.cuda.device import OPTIONS, open_cupy, source_of
from semparse_models.grammar.cuda.parser import CudaGrammarParser
from semparse_models.grammar.grammar import Grammar
from semparse_models.grammar.lexicon import Lexicon
from semparse_models.grammar.parser import GrammarParser
from semparse_models.grammar.rules import NONE, Rules, first_states
from semparse_models.structures.parts import Indices
from semparse_models.threads import on_all_cores

#: Twice the six-cycle Berkeley grammar's rules above e⁻²⁰, and their distinct pairs of children,
#: by whether the left and the right child are tags.
SHAPE = {
    (False, False): (427_160, 17_226),
    (False, True): (368_814, 13_836),
    (True, False): (446_580, 17_380),
    (True, True): (538_844, 19_468),
}
UNARY_RULES, WORDS = 116_550, 2000
#: There are this many phrases beside the root, and as many tags, each with this many substates.
SYMBOLS, SUBSTATES = 25, 22


def _states(
    random: np.random.Generator, rules: int, pairs: int, tags: tuple[bool, bool]
) -> Indices:
    """As in a latent grammar, a pair of symbols has all its substates' pairs, and few parents."""
    kept = random.permutation(SYMBOLS**2)[: -(-pairs // SUBSTATES**2)]
    parents = np.array([random.permutation(SYMBOLS)[:3] for _ in kept])
    chosen = random.permutation(pairs * 3 * SUBSTATES)[:rules]
    block, left, right, parent, substate = np.unravel_index(
        chosen, (len(kept), SUBSTATES, SUBSTATES, 3, SUBSTATES)
    )
    symbols = (
        parents[block, parent],
        kept[block] // SYMBOLS + SYMBOLS * tags[0],
        kept[block] % SYMBOLS + SYMBOLS * tags[1],
    )
    return 1 + np.array(symbols) * SUBSTATES + [substate, left, right]


def large_grammar(scale: float = 1.0) -> Grammar:
    """It is seeded. `scale` thins its rules out."""
    random, sizes = np.random.default_rng(0), np.array([1] + [SUBSTATES] * 2 * SYMBOLS)
    phrases, states = first_states(sizes)[[1 + SYMBOLS, -1]]

    def weighted(entries: Any) -> Rules:
        return Rules.from_entries(sizes, entries, np.exp(random.uniform(-20, -5, entries.shape[1])))

    binary = [
        _states(random, int(r * scale), int(p * scale), tags) for tags, (r, p) in SHAPE.items()
    ]
    # Unary rules lead from phrases to tags, and from the root to every phrase.
    keys = random.permutation((phrases - 1) * (states - phrases))[: int(UNARY_RULES * scale)]
    parents = np.append(1 + keys // (states - phrases), np.zeros(phrases - 1, np.int64))
    children = np.append(phrases + keys % (states - phrases), np.arange(1, phrases))
    unary = weighted(np.stack([parents, np.full_like(parents, NONE), children]))
    rows, tags = np.nonzero(np.repeat(random.random((WORDS, SYMBOLS)) < 0.5, SUBSTATES, axis=1))
    words = [f"w{number}" for number in range(WORDS)]
    lexicon = Lexicon.from_entries(
        words, [], sizes, (rows, phrases + tags), random.random(len(rows)) / WORDS
    )
    names = ["TOP", *(f"{kind}{number}" for kind in "NT" for number in range(SYMBOLS))]
    return Grammar(
        names, weighted(np.hstack(binary)), unary, lexicon, np.zeros((1, states), np.int64)
    )


def compiled_sources(grammar: Grammar) -> Iterator[str]:
    return (source.code for source in compiler.sources(grammar))


def compile_for_sm_90(source: str) -> tuple[int, int]:
    """The most registers that a kernel uses, and the bytes that all spill. It needs no device."""
    from cupy_backends.cuda.libs import nvrtc

    program = nvrtc.createProgram(source, "kernels.cu", [], [])
    try:
        nvrtc.compileProgram(program, [*OPTIONS, "-arch=sm_90", "--ptxas-options=-v"])
    except nvrtc.NVRTCError:
        sys.exit(nvrtc.getProgramLog(program))
    log = nvrtc.getProgramLog(program)
    nvrtc.destroyProgram(program)
    registers, spills = (re.findall(rf"(\d+) {what}", log) for what in ("registers", "bytes spill"))
    return max(map(int, registers)), sum(map(int, spills))


def report_spills(grammar: Grammar) -> None:
    sources = [
        *map(source_of, ("words", "viterbi", "sums", "max_rule")),
        rule_tables.source(),
        *compiled_sources(grammar),
    ]
    start = time.perf_counter()
    registers, spills = zip(*on_all_cores(compile_for_sm_90, sources), strict=True)
    print(f"{len(sources)} modules compiled in {time.perf_counter() - start:.0f} s.")
    print(f"At most {max(registers)} registers a thread, and {sum(spills)} bytes spilled.")
    if spilling := [number for number, size in enumerate(spills) if size]:
        sys.exit(f"These modules spill: {spilling}")


def report_speed(grammar: Grammar, problems: Sequence[Problem]) -> None:
    pool, cpu = open_cupy().get_default_memory_pool(), GrammarParser([grammar])
    expected, wrong = cpu.viterbi(problems[:32]), 0
    work = operations(cpu.viterbi.charts.tables, len(problems[0].words))
    print(
        "| kernels | first call, s | sentences/s | G operations/s | peak GB | trees as the CPU's |"
    )
    print("|---" * 6 + "|")
    for kind in ("tables", "compiled"):
        pool.free_all_blocks()
        viterbi, times = CudaGrammarParser([grammar], compiled=kind == "compiled").viterbi, []
        for _ in range(2):
            start = time.perf_counter()
            found = viterbi(problems)
            times.append(time.perf_counter() - start)
        same = sum(np.array_equal(a.spans, b.spans) for a, b in zip(found, expected, strict=False))
        rate, wrong = len(problems) / times[1], wrong + len(expected) - same
        speed = f"{times[0]:.1f} | {rate:.0f} | {rate * work / 1e9:.0f}"
        print(f"| {kind} | {speed} | {pool.total_bytes() / 1e9:.1f} | {same} of {len(expected)} |")
    if wrong:
        sys.exit("Some trees differ.")


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--grammar", metavar="PREFIX", help="Berkeley's files, in place of a seeded one"
    )
    parser.add_argument("--scale", type=float, default=1.0, help="the share of the seeded rules")
    parser.add_argument("--sentences", type=int, default=8192)
    parser.add_argument("--length", type=int, default=30)
    parser.add_argument("--spills", action="store_true", help="only compile, which needs no device")
    args = parser.parse_args(arguments)
    grammar = berkeley.read(args.grammar) if args.grammar else large_grammar(args.scale)
    rules = np.count_nonzero(grammar.binary.weights)
    print(f"{len(grammar.states):,} states, {rules:,} binary rules\n")
    if args.spills:
        report_spills(grammar)
        return
    words = np.random.default_rng(0).choice(grammar.lexicon.words, (args.sentences, args.length))
    report_speed(grammar, [Problem(sentence) for sentence in words.tolist()])


if __name__ == "__main__":
    try:
        main()
    except InputError as error:
        sys.exit(str(error))

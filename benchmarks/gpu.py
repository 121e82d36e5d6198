"""Checks every CUDA kernel against the CPU and times it, in under ten minutes.

It needs only numpy, numba and CuPy. Each result is printed as it comes, the quickest first, and a
check that fails does not stop the others. Times include look-ups, transfers and tree recovery.
"""

import argparse
import re
import sys
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from benchmarks.operations import operations
from benchmarks.seeded_grammar import large_grammar, small_grammar
from semparse_models.errors import InputError
from semparse_models.grammar import spans
from semparse_models.grammar.cky.batches import Derivation, Problem
from semparse_models.grammar.cky.best import Viterbi
from semparse_models.grammar.cuda import compiler, rule_tables
from semparse_models.grammar.cuda.best import CudaViterbi
from semparse_models.grammar.cuda.device import OPTIONS, open_cupy, source_of
from semparse_models.grammar.cuda.parser import CudaGrammarParser
from semparse_models.grammar.grammar import Grammar
from semparse_models.grammar.parser import GrammarParser, Search
from semparse_models.structures.parts import all_spans
from semparse_models.threads import core_count, parallel_map

#: One core compiles this share of the large grammar's rules in about three minutes.
_SCALE_PER_CORE = 0.125
#: How many sentences the CPU parses too, and how many words they have with the small grammar.
_CHECKED_SENTENCES, _SHORT_LENGTH = 32, 8

Engine = Callable[[Sequence[Problem]], Any]


class Check(NamedTuple):
    """`agree` takes the answers of the GPU and of the CPU."""

    on_gpu: Engine
    on_cpu: Engine
    agree: Callable[[Any, Any], bool]
    problems: list[Problem]
    #: The operations for one sentence, if they are known.
    work: int | None = None


def _same_trees(found: list[Derivation | None], expected: list[Derivation | None]) -> bool:
    def spans_of(derivations: list[Derivation | None]) -> list[Any]:
        return [tree and sorted(tree.spans.tolist()) for tree in derivations]

    # A sentence with no tree goes back to the CPU, and so would show nothing.
    if not any(tree and tree.is_whole for tree in expected):
        raise InputError("the grammar gives none of the sentences a tree; raise --scale")
    return spans_of(found) == spans_of(expected)


def _same_numbers(found: Sequence[Any], expected: Sequence[Any]) -> bool:
    pairs = zip(found, expected, strict=True)
    return all(np.allclose(ours, theirs, rtol=1e-4, atol=1e-9) for ours, theirs in pairs)


def _same_marginals(found: Sequence[Any], expected: Sequence[Any]) -> bool:
    return _same_numbers(*([each.symbols for each in answers] for answers in (found, expected)))


def _sentences(grammar: Grammar, count: int, length: int) -> list[Problem]:
    words = np.random.default_rng(0).choice(grammar.lexicon.words, (count, length))
    return [Problem(sentence) for sentence in words.tolist()]


def _viterbi(grammar: Grammar, compiled: bool, count: int, length: int) -> Check:
    cpu, gpu = GrammarParser([grammar]), CudaGrammarParser([grammar], compiled=compiled)
    work = operations(cpu.viterbi.charts.tables, length)
    return Check(gpu.viterbi, cpu.viterbi, _same_trees, _sentences(grammar, count, length), work)


def _span_scores(count: int, length: int) -> Check:
    scores = np.random.default_rng(0).normal(size=(count, len(all_spans(length)), 1))
    problems = [Problem([""] * length, None, table) for table in scores.astype(np.float32)]
    grammar, chains = spans.trivial_grammar()
    gpu = CudaViterbi(grammar, chains, compiled=False)
    return Check(gpu, Viterbi(grammar, chains), _same_trees, problems)


def _checks(args: argparse.Namespace) -> Iterator[tuple[str, Callable[[], Check]]]:
    """Each is built only when its turn comes, since that may compile, or fail."""
    small = small_grammar()
    sizes = min(args.sentences, _CHECKED_SENTENCES), min(args.length, _SHORT_LENGTH)

    def of_parsers(engine: Callable[[GrammarParser], Engine], agree: Any) -> Check:
        exact = Search(threshold=0)
        gpu, cpu = CudaGrammarParser([small], exact), GrammarParser([small], exact)
        return Check(engine(gpu), engine(cpu), agree, _sentences(small, *sizes))

    yield "Viterbi by tables, small grammar", partial(_viterbi, small, False, *sizes)
    yield "Viterbi with span scores", partial(_span_scores, args.sentences, args.length)
    yield "inside", partial(of_parsers, lambda p: p.expectations.log_weights, _same_numbers)
    yield "marginals", partial(of_parsers, lambda p: p.expectations.marginals, _same_marginals)
    yield "expected counts", partial(of_parsers, lambda p: p.expectations.counts, _same_numbers)
    yield "max-rule", partial(of_parsers, lambda p: p.max_rule, _same_trees)
    yield "Viterbi compiled, small grammar", partial(_viterbi, small, True, *sizes)

    grammar, sizes = _grammar(args), (args.sentences, args.length)
    yield f"Viterbi by tables, {_rules(grammar)}", partial(_viterbi, grammar, False, *sizes)
    if not args.grammar and args.scale > (affordable := _SCALE_PER_CORE * core_count()):
        grammar = large_grammar(affordable)
    yield f"Viterbi compiled, {_rules(grammar)}", partial(_viterbi, grammar, True, *sizes)


def _grammar(args: argparse.Namespace) -> Grammar:
    if not args.grammar:
        return large_grammar(args.scale)
    from semparse_models.formats.grammars import berkeley

    return berkeley.read(args.grammar)


def _rules(grammar: Grammar) -> str:
    return f"{np.count_nonzero(grammar.binary.weights):,} rules"


def _measure(build: Callable[[], Check]) -> tuple[bool, str]:
    """Whether the answers agree, and the figures of the table's row."""
    pool, start = open_cupy().get_default_memory_pool(), time.perf_counter()
    pool.free_all_blocks()
    check = build()
    checked = check.problems[:_CHECKED_SENTENCES]
    found, first_call = check.on_gpu(checked), time.perf_counter() - start
    agrees = check.agree(found, check.on_cpu(checked))
    check.on_gpu(check.problems)  # This fills the pool of memory.
    start = time.perf_counter()
    check.on_gpu(check.problems)
    rate = len(check.problems) / (time.perf_counter() - start)
    work = f"{rate * check.work / 1e9:.0f}" if check.work else ""
    return agrees, f"{first_call:.1f} | {rate:.0f} | {work} | {pool.total_bytes() / 1e9:.1f}"


def report_checks(args: argparse.Namespace) -> None:
    open_cupy()
    print("| kernels | as the CPU | first call, s | sentences/s | G operations/s | peak GB |")
    print("|---" * 6 + "|", flush=True)
    failed = []
    for name, build in _checks(args):
        try:
            agrees, figures = _measure(build)
        except Exception:  # The next check may still tell something.
            traceback.print_exc()
            agrees, figures = False, "| | |"
        print(f"| {name} | {'yes' if agrees else 'NO'} | {figures} |", flush=True)
        if not agrees:
            failed.append(name)
    if failed:
        sys.exit(f"These failed: {'; '.join(failed)}")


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
        *map(source_of, ("words", "viterbi", "sums", "pruning", "posteriors")),
        rule_tables.source(),
        *compiled_sources(grammar),
    ]
    start = time.perf_counter()
    registers, spills = zip(*parallel_map(compile_for_sm_90, sources), strict=True)
    print(f"{len(sources)} modules compiled in {time.perf_counter() - start:.0f} s.")
    print(f"At most {max(registers)} registers a thread, and {sum(spills)} bytes spilled.")
    if spilling := [number for number, size in enumerate(spills) if size]:
        sys.exit(f"These modules spill: {spilling}")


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
    if args.spills:
        report_spills(_grammar(args))
    else:
        report_checks(args)


if __name__ == "__main__":
    try:
        main()
    except InputError as error:
        sys.exit(str(error))

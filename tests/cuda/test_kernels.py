"""Each test with `cupy` runs the same kernels twice: on the host's stand-in, and on a GPU."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import torch
from allennlp.predictors import Predictor

from benchmarks import gpu as benchmark
from benchmarks.seeded_grammar import large_grammar, small_grammar
from semparse_models.decoders.cky import CkyDecoder
from semparse_models.decoders.cupy_cky import CupyCkyDecoder
from semparse_models.errors import InputError, NotFiniteError
from semparse_models.formats.corpora.brackets import sentence_under
from semparse_models.grammar.cky.batches import Problem
from semparse_models.grammar.cuda import pruning, rule_tables
from semparse_models.grammar.cuda.device import Device, Kernels, source_of, with_prelude
from semparse_models.grammar.cuda.parser import CudaGrammarParser
from semparse_models.grammar.grammar import Grammar, Production
from semparse_models.grammar.parser import GrammarParser, Search
from semparse_models.structures.parts import TreeParts, all_spans
from tests.command_line import allennlp
from tests.grammar.reference import grammar_of, random_productions
from tests.grammar.test_learning import PROBLEMS, TREES, learned
from tests.support import ROOT


def random_case(seed, ties=False):
    random = np.random.default_rng(seed)
    productions = random_productions(random, (5, 2, 6, 3), cycles=not ties)
    grammars = [
        grammar_of(
            [
                p._replace(weight=0.5 if ties else p.weight * random.uniform(0.5, 1))
                for p in productions
            ]
        )
        for _ in range(2)
    ]
    problems = [Problem(list(random.choice(["x", "y"], n))) for n in (9, 1, 8, 9, 2, 5, 9, 9, 7, 9)]
    return grammars, [*problems, Problem("xzy"), Problem("xzy", ("c", "d", None))]


@pytest.fixture(scope="module", params=["random", "learned"])
def case(request):
    if request.param == "random":
        return random_case(0)
    unknown = Problem(["Zorks", "blinked", "quickly", "."]), Problem(["the", "the"])
    return [learned(TREES, 2)[0], learned(TREES, 1)[0]], [*PROBLEMS[::3], *unknown]


def assert_same_derivations(found, expected):
    for ours, theirs in zip(found, expected, strict=True):
        assert (ours is None) == (theirs is None)
        if ours is not None:
            assert sorted(ours.spans.tolist()) == sorted(theirs.spans.tolist())
            assert ours[1:] == pytest.approx(theirs[1:], abs=1e-3)


def assert_same_max_rule(grammars, problems, threshold):
    search = Search(threshold=threshold)
    found = CudaGrammarParser(grammars, search).max_rule(problems)
    assert_same_derivations(found, GrammarParser(grammars, search).max_rule(problems))
    return found


@pytest.mark.parametrize("compiled", [False, True])
def test_viterbi(cupy, case, compiled):
    grammars, problems = case
    found = CudaGrammarParser(grammars, compiled=compiled).viterbi(problems)
    assert_same_derivations(found, GrammarParser(grammars).viterbi(problems))


@pytest.mark.parametrize("compiled", [False, True])
def test_symbols_larger_than_a_tile_and_spans_in_several_groups(cupy, compiled):
    grammar = large_grammar(0.0005)
    words = np.random.default_rng(0).choice(grammar.lexicon.words, (70, 3)).tolist()
    problems = [Problem(own[: 2 + number % 2]) for number, own in enumerate(words)]
    expected = GrammarParser([grammar]).viterbi(problems)
    assert sum(own.is_whole for own in expected) > 5
    assert_same_derivations(
        CudaGrammarParser([grammar], compiled=compiled).viterbi(problems), expected
    )


def test_ties_fall_the_same_way(cupy):
    grammars, problems = random_case(1, ties=True)
    assert_same_derivations(
        *(own(grammars).viterbi(problems) for own in (CudaGrammarParser, GrammarParser))
    )


def test_sums(cupy, case):
    grammars, problems = case
    ours, theirs = (own(grammars).expectations for own in (CudaGrammarParser, GrammarParser))
    assert ours.log_weights(problems) == pytest.approx(theirs.log_weights(problems), abs=1e-5)
    for found, expected in zip(ours.marginals(problems), theirs.marginals(problems), strict=True):
        np.testing.assert_allclose(found.symbols, expected.symbols, rtol=1e-5, atol=1e-12)
    for found, expected in zip(ours.counts(problems), theirs.counts(problems), strict=True):
        np.testing.assert_allclose(found, expected, rtol=1e-5, atol=1e-12)


@pytest.mark.parametrize("members", [1, 2])
def test_max_rule(cupy, case, members):
    grammars, problems = case[0][:members], case[1]
    for threshold in (0, 1e-6, 0.01):
        assert_same_max_rule(grammars, problems, threshold)


def test_max_rule_prunes_by_finer_grammars_too(cupy):
    grammar = learned(TREES, 4)[0]
    problems = [Problem(problem.words[::-1]) for problem in PROBLEMS[::2]] + PROBLEMS[::3]
    exact, pruned = (assert_same_max_rule([grammar], problems, t) for t in (0, 0.005))
    assert [own and own.score for own in exact] != [own and own.score for own in pruned]


def test_max_rule_with_one_word_no_tree_or_a_weight_that_a_double_cannot_hold(cupy):
    start, word = ("S", 0), ("W", 0)
    rules = [(start, (word, start), 1e-12), (start, (word,), 0.5), (word, "x", 0.5)]
    grammars = [Grammar.from_productions("S", [Production(*rule) for rule in rules])]
    for words, has_tree in ("x", True), ("zz", False), ("x" * 40, True):
        (found,) = assert_same_max_rule(grammars, [Problem(words)], 1e-5)
        assert (found is not None) == has_tree


def test_a_forest_with_no_room_is_made_for_fewer_sentences_and_then_pruned_more(cupy, monkeypatch):
    grammars, problems = random_case(0)
    parser = CudaGrammarParser(grammars, Search(threshold=0))
    expected = parser.max_rule(problems)
    monkeypatch.setattr(pruning, "_EDGES_PER_WORD", 1)
    monkeypatch.setattr(pruning, "_MOST_EDGES", 6000)
    assert_same_derivations(parser.max_rule(problems), expected)
    monkeypatch.setattr(pruning, "_MOST_EDGES", 200)
    assert expected[0] and parser.max_rule(problems[:1]) == [None]
    assert parser.parse(problems[:1])[0].is_whole  # Viterbi has parsed it.


@pytest.mark.parametrize("with_grammar", [False, True])
def test_span_scores(cupy, with_grammar):
    random, decoders = np.random.default_rng(0), [CupyCkyDecoder(), CkyDecoder()]
    batch = [
        TreeParts(
            len(words),
            random.integers(-2, 2, (len(all_spans(len(words))), 3)).astype(np.float32),
            words,
        )
        for words in ("xyxxy", "x", "zz", "yyxyxyx")
    ]
    for decoder in decoders if with_grammar else ():
        decoder.multiply_by(random_case(2)[0][0], ["A", "B", "A B"])
    for ours, theirs in zip(*(decoder.trees(batch) for decoder in decoders), strict=True):
        assert sorted(ours.constituents.tolist()) == sorted(theirs.constituents.tolist())
        assert (ours.score, ours.is_fallback) == (pytest.approx(theirs.score), theirs.is_fallback)
    with pytest.raises(NotFiniteError):
        decoders[0].trees([replace(batch[1], span_scores=batch[1].span_scores * np.nan)])


def test_the_joint_model_predicts_the_same_and_has_the_same_loss(cupy, archive, predictor):
    other = Predictor.from_path(archive, overrides={"model.tree_decoder.type": "cupy_cky"})
    inputs = [{"tokens": list(problem.words)} for problem in PROBLEMS[:8]]
    assert other.predict_batch_json(inputs) == predictor.predict_batch_json(inputs)
    batch = [sentence_under(tree) for tree in TREES[:8]]
    assert other._model(batch)["loss"].item() == pytest.approx(
        predictor._model(batch)["loss"].item()
    )


def test_batches_follow_the_free_memory_and_halve_when_it_runs_out(host):
    grammars, problems = random_case(0)
    parser = CudaGrammarParser(grammars, Search("viterbi"))
    expected, whole = parser.parse(problems), host.largest
    host.free, host.largest = whole, 0
    assert parser.parse(problems) == expected and host.largest <= whole // 2
    host.free, host.limit = 2**30, whole // 4
    assert parser.parse(problems) == expected
    host.limit = 1000
    with pytest.raises(InputError, match="does not fit in the GPU's free memory"):
        parser.parse(problems)


def test_the_stand_in_catches_what_a_device_would_not(host):
    kernels = Kernels(
        host,
        with_prelude(
            "KERNEL fill(int count, ARRAY(float, into)) { if (THREAD < count) into[THREAD] = 1; }"
        ),
    )
    with pytest.raises(AssertionError, match="out of bounds"):
        kernels.launch("fill", 4, 1, 4, Device().log_zeros((3,), np.float32))
    with pytest.raises(AssertionError, match="wrong arguments"):
        kernels.launch("fill", 3, 1, 3, Device().log_zeros((3,), float))


def test_with_no_cupy_or_no_device_one_message_says_what_to_do(archive, monkeypatch):
    overrides = {"model.tree_decoder.type": "cupy_cky"}
    result = allennlp("predict", archive, "-", "--overrides", overrides)
    assert result.refusal().endswith("or choose the tree_decoder cky\n")
    monkeypatch.setitem(sys.modules, "cupy", None)
    with pytest.raises(InputError, match=r"pip install 'semparse-models\[cuda\]'"):
        CupyCkyDecoder()


@pytest.mark.parametrize(
    "name", ["words", "viterbi", "sums", "pruning", "posteriors", "tables", "compiled"]
)
def test_kernels_compile_for_sm_90_and_spill_nothing(name):
    pytest.importorskip("cupy")
    if name == "compiled":  # `--spills` of the benchmark compiles all those of the large grammar.
        source = next(benchmark.compiled_sources(large_grammar(0.002)))
    else:
        source = rule_tables.source() if name == "tables" else source_of(name)
    registers, spilled = benchmark.compile_for_sm_90(source)
    assert registers > 0 and spilled == 0


def test_counting_spills_needs_no_device(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "cupy", None)
    monkeypatch.setattr(benchmark, "compile_for_sm_90", lambda _: (40, 0))
    benchmark.main(["--scale", "0.0002", "--spills"])
    assert capsys.readouterr().out.endswith("40 registers a thread, and 0 bytes spilled.\n")


SMALL_RUN = ["--sentences", "4", "--length", "5"]


def test_the_benchmark_checks_every_kind_of_kernel(cupy, monkeypatch, capsys):
    monkeypatch.setattr(benchmark, "large_grammar", lambda _: small_grammar())
    benchmark.main(SMALL_RUN)
    assert capsys.readouterr().out.count("| yes |") == 9


def test_the_benchmark_goes_on_after_a_failure_and_a_wrong_answer(host, monkeypatch, capsys):
    sound = benchmark.Check(list, list, list.__eq__, [Problem("x")])
    checks = {
        "raises": lambda: 1 / 0,
        "differs": lambda: sound._replace(on_gpu=lambda _: []),
        "sound": lambda: sound,
    }
    monkeypatch.setattr(benchmark, "_checks", lambda _: checks.items())
    with pytest.raises(SystemExit, match=r"These failed: raises; differs$"):
        benchmark.main(SMALL_RUN)
    assert "| sound | yes |" in capsys.readouterr().out


def test_the_benchmark_needs_only_numpy_and_numba_beside_cupy():
    program = (
        "import sys, numba; before = set(sys.modules); import benchmarks.gpu;"
        "print(*{name.partition('.')[0] for name in set(sys.modules) - before})"
    )
    imported = subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True).split()
    ours = {"benchmarks", "semparse_models", "numpy", "numba", "llvmlite"}
    assert "benchmarks" in imported and set(imported) <= ours | sys.stdlib_module_names


def test_span_scores_reach_the_kernels_uncopied_and_after_torchs_stream(gpu):
    decoder = CupyCkyDecoder()
    with torch.cuda.stream(torch.cuda.Stream()):
        scores = torch.full((3, 1), -1.0, device="cuda")
        torch.cuda._sleep(10**9)
        scores.neg_()
        assert decoder._array(scores).data.ptr == scores.data_ptr()
        assert decoder.trees([TreeParts(2, scores)])[0].score == 3

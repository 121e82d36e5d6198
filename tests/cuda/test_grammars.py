"""A grammar's archive and its text files, parsed with `cupy_cky`."""

import json

from benchmarks import gpu_parsing
from semparse_models.formats.grammars import berkeley
from semparse_models.grammar.cuda.parser import CudaGrammarParser
from semparse_models.models.bare_grammar import open_bare_grammar
from semparse_models.structures import Sentence
from tests.grammar.test_learning import PROBLEMS, TREES, learned
from tests.support import ROOT, save


def test_a_grammar_opens_for_a_gpu_without_allennlp(cupy):
    archive = str(ROOT / "tests/released/7fe68e1/grammar.tar.gz")
    on_gpu = open_bare_grammar(archive, json.dumps({"model.tree_decoder.type": "cupy_cky"}))
    sentences = [Sentence.from_words(problem.words) for problem in PROBLEMS[:4]]
    assert isinstance(on_gpu._parser, CudaGrammarParser)
    assert on_gpu.parse(sentences) == open_bare_grammar(archive).parse(sentences)


def test_the_benchmark_compares_each_kind_of_work_with_the_cpu(cupy, tmp_path, capsys):
    berkeley.write(learned(TREES, 1)[0], tmp_path / "g")
    text = save(tmp_path / "text", "".join(" ".join(p.words) + "\n\n" for p in PROBLEMS[:3]))
    gpu_parsing.main([str(tmp_path / "g"), str(text)])
    table = capsys.readouterr().out
    assert table.count("| 3 of 3 trees |") == 2 and table.endswith("| yes |\n")

import io
from dataclasses import replace

import pytest
from nltk.parse import DependencyGraph

from semparse_models.errors import InputError
from semparse_models.formats import jsonl
from semparse_models.formats.corpora import conllu
from semparse_models.formats.corpora.brackets import parse_tree, sentence_under
from semparse_models.formats.json_input import read_input
from semparse_models.structures import Arc, Argument, Document, Frame, Graph, Sentence
from semparse_models.structures.dependencies import DependencyTree
from semparse_models.structures.lexicalised import lexicalise
from semparse_models.structures.spans import Span, Spans
from tests.grammar.test_learning import TREES
from tests.support import read, save, sentences


def written(*sentences):
    stream = io.StringIO()
    conllu.write(map(Document.of, sentences), stream)
    return stream.getvalue()


def test_heads():
    tree = parse_tree(
        "( (S (NP-SBJ (NP (DT The) (NNS cats)) (CC and) (NP (NNS dogs))) (VP (VBD were) (VP (VBG"
        " eating) (NP (-NONE- *)) (NP (NN fish) (CC or) (NN meat))"
        " (PP (IN at) (NP (NN home))))) (. .)))"
    )
    heads, arcs, root = lexicalise(tree)
    words = tree.stripped().leaves
    assert [f"{bracket.label}:{words[head]}" for bracket, head in heads] == (
        [
            "S:were",
            "NP:cats",
            "NP:cats",
            "NP:dogs",
            "VP:were",
            "VP:eating",
            "NP:fish",
            "PP:at",
            "NP:home",
        ]
    )
    assert words[root] == "were"
    assert [f"{label}:{words[head]}" for head, _, label in arcs] == (
        [
            "NMOD:cats",
            "SUB:were",
            "NMOD:cats",
            "NMOD:cats",
            "VC:were",
            "OBJ:eating",
            "NMOD:fish",
            "NMOD:fish",
            "VMOD:eating",
            "PMOD:at",
            "P:were",
        ]
    )


def test_each_sample_tree_gives_a_dependency_tree_over_its_words():
    for sentence in map(sentence_under, TREES):
        rows = [line for line in written(sentence).splitlines() if line[:1].isdigit()]
        graph = DependencyGraph(rows, cell_separator="\t", top_relation_label="root")
        assert len(list(graph.triples())) == len(sentence) - 1


def test_graphs_frames_and_awkward_text():
    sentence = replace(
        sentence_under(parse_tree("(S (NP (DT a) (NN b)) (VP (VB c)))")),
        text="a\tb\nc#d",
        words=("a\tb", "c", "#d"),
        starts=(0, 4, 5),
    ).with_annotations(
        {
            "dm": Graph((Arc(2, 1, "ARG1"), Arc(0, 1, "B|V")), (2,)),
            "frames": (Frame((2,), "Go=ing", arguments=(Argument("Self mover", 0, 2),)),),
        }
    )
    assert written(sentence).split("\n") == [
        "# sent_id = 1",
        "# text = a b c#d",
        "1\ta b\t_\t_\tDT\t_\t2\tNMOD\t_\tRole=1:B-Self%20mover",
        "2\tc\t_\t_\tNN\t_\t3\tSUB\t1:B%7CV|3:ARG1\tRole=1:I-Self%20mover|SpaceAfter=No",
        "3\t#d\t_\t_\tVB\t_\t0\troot\t0:root\tFrame=1:Go%3Ding",
        "",
        "",
    ]


def word_line(number, form, misc="_"):
    return "\t".join([number, form, *"_" * 7, misc])


def read_back(text):
    return list(conllu.inputs(enumerate(text.split("\n"), start=1)))


TREEBANK = "\n".join(
    [
        "# sent_id = mail-7",
        "# text = (Don't) boire du.",
        word_line("1", "(", "SpaceAfter=No"),
        word_line("2-3", "Don't", "SpaceAfter=No"),
        word_line("2", "Do"),
        word_line("3", "n't"),
        word_line("4", ")"),
        word_line("5", "boire"),
        word_line("6-7", "du", "SpaceAfter=No"),
        word_line("6", "de"),
        word_line("7", "le"),
        word_line("8", ".", "SpaceAfter=No"),
        "\n",
    ]
)


def test_ids_multiword_tokens_and_spaces_survive_parsing_and_json():
    with_empty_node = TREEBANK.replace("\n5\t", "\n" + word_line("4.1", "be") + "\n5\t")
    ((_, document),) = read_back(with_empty_node)
    assert (document.id, document.text) == ("mail-7", "(Don't) boire de le.")
    document = jsonl.from_json(jsonl.to_json(read_input(document, None)))
    stream = io.StringIO()
    conllu.write([document], stream)
    assert stream.getvalue() == TREEBANK


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (TREEBANK.replace("\t", " "), "ten columns"),
        (TREEBANK.strip() + "\n" + TREEBANK, "word 1 follows word 8"),
        (TREEBANK.replace("6-7", "6-9"), "6-9 needs two or more words"),
    ],
)
def test_a_bad_sentence_costs_only_itself(bad, message):
    (_, error), (_, document) = read_back(bad + TREEBANK)
    assert message in error.problem and document.id == "mail-7"


def rearranged(change):
    rows = (line.split("\t") for line in TREEBANK.split("\n"))
    return "\n".join("\t".join(change(cells) if cells[1:] else cells) for cells in rows)


@pytest.mark.parametrize(
    ("header", "change"),
    [
        ("", lambda cells: [*cells, "drink.01", "ARG1", ""]),
        ("# global.columns = ID FORM MISC OUR:TAG\n", lambda cells: [*cells[:2], cells[9], "*"]),
        ("# global.columns = misc form id\n", lambda cells: [cells[9], cells[1], cells[0]]),
    ],
)
def test_other_columns_make_no_difference(header, change):
    documents = [document for _, document in read_back(header + rearranged(change) * 2)]
    assert documents == [document for _, document in read_back(TREEBANK * 2)]


def test_columns_with_no_words_are_refused_once():
    ((line, error),) = read_back("# global.columns = ID UP:PRED\n1\t_\n\n1\t_\n")
    assert line == 1 and "no FORM" in error.problem


def test_a_corpus_keeps_its_own_keys_for_a_sentences_id():
    line = jsonl.to_json(Document.of(Sentence.from_words(["Go"])))
    line["sentences"][0] |= {"sent_id": 0, "space_after_it": 3, "sent_idx": 4}
    assert jsonl.to_json(document := jsonl.from_json(line)) == line
    assert written(*document.sentences).startswith("# sent_id = 0\n")
    del line["sentences"][0]["sent_id"]
    assert jsonl.to_json(jsonl.from_json(line)) == line


def with_tree(*attachments):
    """`TREEBANK` with a UPOS, a HEAD and a DEPREL for each word."""
    rows = iter(attachments)

    def annotated(cells):
        if cells[0].isdigit():
            cells[3], cells[6], cells[7] = next(rows).split()
        return cells

    return rearranged(annotated)


ATTACHMENTS = ["PUNCT 5 punct", "AUX 5 aux", "PART 5 advmod", "PUNCT 2 punct"]
ATTACHMENTS += ["VERB 0 root", "ADP 7 case", "DET 5 obl:arg", "PUNCT 5 punct"]


def test_a_treebanks_trees_survive_json(tmp_path):
    (document,) = read(save(tmp_path / "a", text := with_tree(*ATTACHMENTS)), "conllu")
    line = jsonl.to_json(document)
    tokens = line["sentences"][0]["tokens"]
    assert [token["head"] for token in tokens] == [4, 4, 4, 1, None, 6, 4, 4]
    assert (tokens[6]["deprel"], tokens[6]["upos"]) == ("obl:arg", "DET")
    assert "syntax" not in line["sentences"][0]
    assert written(*jsonl.from_json(line).sentences) == text


def test_a_tree_under_another_name_is_written_too(tmp_path):
    (sentence,) = sentences(save(tmp_path / "a", text := with_tree(*ATTACHMENTS)), "conllu")
    renamed = sentence.with_annotations({"syntax": None, "ud": sentence.annotation("syntax")})
    line = jsonl.to_json(Document.of(renamed))
    assert line["sentences"][0]["ud"][4] == {"head": None, "deprel": "root", "upos": "VERB"}
    assert written(*jsonl.from_json(line).sentences) == text


@pytest.mark.parametrize(
    ("last", "message"),
    [
        ("PUNCT 0 root", "one root, and this has 2"),
        ("PUNCT 8 punct", "cycle through '.'"),
        ("PUNCT 9 punct", "not in its sentence"),
        ("PUNCT _ punct", "needs a number as its HEAD"),
    ],
)
def test_heads_that_are_no_tree_matter_only_in_a_treebank(tmp_path, last, message):
    text = with_tree(*ATTACHMENTS[:-1], last)
    with pytest.raises(InputError, match=message):
        read(save(tmp_path / "a", text), "conllu")
    assert read_back(text) == read_back(TREEBANK)


def test_beside_a_dependency_tree_the_other_analyses_go_where_ud_allows():
    sentence = Sentence.from_words(["Rene\u0301", "left"], sent_id="mail 7").with_annotations(
        {
            "syntax": DependencyTree((1, None), ("nsubj", "root"), ("PROPN", "VERB")),
            "dm": Graph((Arc(1, 0, "ARG1"),), (1,)),
            "names": Spans.of([Span("person", 0, 1)]),
        }
    )
    assert written(sentence).splitlines()[:4] == [
        "# sent_id = mail_7",
        "# text = Ren\u00e9 left",
        "1\tRen\u00e9\t_\tPROPN\t_\t_\t2\tnsubj\t_\tSpan=1:B-person|DM=2:ARG1",
        "2\tleft\t_\tVERB\t_\t_\t0\troot\t_\tDM=0:root",
    ]

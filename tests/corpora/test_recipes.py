"""The recipes that join or select files, each on a tiny imitation of its sources."""

import json

import pytest

from semparse_experiments.corpora.catalogue import CATALOGUE
from semparse_experiments.corpora.recipes import status
from semparse_models.formats.jsonl import from_json
from semparse_models.structures import Frame
from tests.corpora.support import read_files, write_files, zipped
from tests.support import SAMPLE, json_lines


@pytest.fixture
def make(tmp_path):
    def make(name, *inputs):
        """The files that the recipe writes. Each source keeps only what its patterns select."""
        corpus, output = CATALOGUE[name], write_files(tmp_path / "output", {})
        selected = [
            {path: content for path, content in files.items() if source.includes(path)}
            for source, files in zip(corpus.sources, inputs, strict=False)
        ]
        given = [*selected, *inputs[len(selected) :]]
        corpus.make(output, *(write_files(tmp_path / str(i), f) for i, f in enumerate(given)))
        files = read_files(output)
        assert set(corpus.variables.values()) <= set(files)
        return files

    return make


def test_craft_has_a_tree_on_each_line(make):
    trees = "structural-annotation/treebank/penn"
    splits = {"train": "2\n1\n", "dev": "3\n", "test": ""}
    files = {f"articles/ids/craft-ids-{split}.txt": ids for split, ids in splits.items()} | {
        f"{trees}/1.tree": "( (NP (NN Mice)) )\n( (NP (CD 5\u2009000)) )",
        f"{trees}/2.tree": "( (NP (NN Genes)) )\n",
        f"{trees}/3.tree": "( (NP (NN Cells)) )\n",
    }
    assert make("craft", files) == {
        "train.mrg": "( (NP (NN Genes)))\n( (NP (NN Mice)))\n( (NP (CD 5\u2009000)))\n",
        "dev.mrg": "( (NP (NN Cells)))\n",
        "test.mrg": "",
    }


def test_gum_keeps_only_the_open_genres(make):
    splits = "# Splits\n\n## dev\n\n  * GUM_fiction_a\n  * GUM_news_b\n\n## test2\n\n  * GENTLE_c\n"
    files = {"splits.md": splits}
    for name in "GUM_fiction_a", "GUM_news_b", "GENTLE_c":
        files[f"const/{name}.ptb"] = f"(ROOT\n  (NP\n    (NN {name})))\n\n(ROOT (UH Oh))"
        files[f"dep/{name}.conllu"] = f"# newdoc id = {name}\n"
    assert make("gum", files) == {
        "dev.mrg": "(ROOT (NP (NN GUM_news_b)))\n(ROOT (UH Oh))\n",
        "dev.conllu": "# newdoc id = GUM_news_b\n\n",
    }


def test_litbank_puts_its_test_excerpts_apart(make):
    books = {"train": "1_ash_brat", "dev": "2_elm_brat", "test": "3_oak_brat"}
    excerpts = {f"coref/tsv/{name}.ann": name for name in books.values()}
    fold = {f"data/litbank_tenfold_splits/0/{s}.ids": f"{name}.tsv\n" for s, name in books.items()}
    assert make("litbank", excerpts, fold) == {
        **{f"{split}.ids": f"{name}\n" for split, name in books.items()},
        "coref/tsv/1_ash_brat.ann": "1_ash_brat",
        "coref/tsv/2_elm_brat.ann": "2_elm_brat",
        "test/coref/tsv/3_oak_brat.ann": "3_oak_brat",
    }


def test_novels_leave_out_the_held_out_books(make):
    books = {"original/1_ash.txt": "Ash.", "original/2_elm.txt": "Elm."}
    assert make("novels", books, {"train.ids": "1_ash_brat\n"}) == {"1_ash.txt": "Ash."}


def test_wikipedia_has_an_article_on_each_line(make):
    dump = (
        '<doc id="1" title="Moved">\nMoved\n\n\n</doc>\n'
        '<doc id="2" title="Q&amp;A">\nQ&amp;A\n\nQ&amp;A is a quiz.\n'
        "It ended.\n&lt;ref name=a&gt;\n\n</doc>\n"
    )
    written = make("wikipedia", {"text/AA/wiki_00": dump})["articles.jsonl"]
    assert json.loads(written) == {"id": "Q&A", "text": "Q&A is a quiz.\n\nIt ended."}


def test_qanom_is_taken_out_of_its_archive(make):
    tables = {f"annot.{split}.csv": split for split in ("train", "dev", "test")}
    written = make("qanom", {"qanom_dataset.zip": zipped(tables, prefix="")})
    assert written == {"train.csv": "train", "dev.csv": "dev", "test.csv": "test"}


WEB_DOCUMENT = """\
# sent_id = a-1
# newpar id = p1
# text = Kim didn't go :)
1 Kim _ PROPN NNP _ 4 nsubj _ _
2-3 didn't _ _ _ _ _ _ _ _
2 did _ AUX VBD _ 4 aux _ _
3 n't _ PART RB _ 4 advmod _ _
4 go _ VERB VB _ 0 root _ _
5 :) _ SYM NFP _ 4 discourse _ _

# sent_id = a-2
# text = Lee left
1 Lee _ PROPN NNP _ 2 nsubj _ _
2 left _ VERB VBD _ 0 root _ _

# sent_id = a-3
# newpar
# text = A red car
1 A _ DET DT _ 3 det _ _
2 red _ ADJ JJ _ 3 amod _ _
3 car _ NOUN NN _ 0 root _ _

"""
#: The second sentence has another length than UD's, and the third has other tags.
SKELETON = """\
a 0 0 [WORD] NNP (TOP(S(NP*) -  -     (ARG0*)
a 0 1 [WORD] VBD (VP*        -  -     *
a 0 2 [WORD] RB  *           -  -     (ARGM-NEG*)
a 0 3 [WORD] VBP (VP*))      go go.02 (V*)
a 0 4 [WORD] NFP *))         -  -     *

a 1 0 [WORD] NNP (TOP(NP*))  -  -

a 2 0 [WORD] UH  (TOP(INTJ*  -  -
a 2 1 [WORD] UH  *           -  -
a 2 2 [WORD] UH  *))         -  -

"""


@pytest.fixture
def web(make):
    rows = WEB_DOCUMENT.split("\n")
    conllu = "\n".join(row if row.startswith("#") else row.replace(" ", "\t") for row in rows)
    ud = {"not-to-release/sources/email/a.xml.conllu": conllu}
    propbank = {"data/google/ewt/email/00/a.xml.gold_skel": SKELETON}
    for split in "train", "dev", "test":
        ud[f"not-to-release/file-lists/files.{split}"] = "email/a.xml.conllu" * (split == "dev")
        propbank[f"docs/evaluation/ewt.{split}.txt"] = "email/00/a.xml.conllu" * (split == "dev")
    answers = {"value": {"x": 0, "y": 0, "z": 1}, "confidence": {"x": 4, "y": 3, "z": 1}}
    # The second rating is of a subject, and the third is past the end of its sentence.
    graphs = {
        f"ewt-dev-{n}": {f"ewt-dev-{n}-semantics-pred-{word}": {"factuality": {"factual": answers}}}
        for n, word in [(1, 4), (2, 1), (3, 4)]
    }
    ids = {f"ewt-dev-{n}": {"sentence_id": f"a-{n}"} for n in (1, 2, 3)}
    ratings = zipped({"factuality.json": json.dumps({"data": graphs})}, prefix="")
    decomp = {
        "decomp/data/ud_ids.json": json.dumps(ids),
        "decomp/data/2.0/raw/sentence/annotations/factuality.zip": ratings,
    }
    old, new = ({f"en_ewt-ud-{s}.iob2": age for s in ("train", "dev")} for age in ("old", "new"))
    return make("ewt", ud, propbank, decomp, old, new) | {"source": conllu}


def test_the_web_treebank_fills_only_the_skeletons_that_match(web):
    rows = [line.split() for line in web["dev.gold_conll"].strip().split("\n")]
    assert [row[3] for row in rows] == ["Kim", "did", "n't", "go", ":)"]
    assert rows[3][4:] == ["VBP", "(VP*))", "go", "go.02", "(V*)"]
    tree = "(TOP (S (NP (NNP Kim)) (VP (VBD did) (RB n't) (VP (VBP go))) (NFP :-RRB-)))\n"
    assert web["dev.mrg"] == tree


def test_the_web_treebank_keeps_only_ratings_of_predicates(web):
    assert json.loads(web["dev.factuality.jsonl"]) == {
        "tokens": ["Kim", "did", "n't", "go", ":)"],
        "events": [{"token": 3, "factuality": (-3 - 2.25 + 0.75) / 3}],
    }
    assert web["train.factuality.jsonl"] == ""


def test_the_web_treebank_has_paragraphs_syntax_and_names(web):
    paragraphs = [json.loads(line)["sentences"] for line in web["dev.prose.jsonl"].splitlines()]
    assert paragraphs == [["Kim didn't go :)", "Lee left"], ["A red car"]]
    assert web["dev.conllu"] == web["source"]
    assert (web["train.iob2"], web["dev.iob2"]) == ("old", "new")


def test_status_labels_are_joined_to_their_text(tmp_path, monkeypatch):
    labels = {
        "train/written.txt": "It [rained|A].\n",
        "train/ewt.tsv": "web-1\t12-16 N 8-11\t20-24 wanted 17-19\n",
        "dev/litbank.tsv": "tale:2\t4-9 A\n",
        "test/inaugural.tsv": "1801.txt:5-19\t8-12 future 3-7\n",
    }
    monkeypatch.setattr(status, "LABELS", write_files(tmp_path / "labels", labels))
    conllu = "# sent_id = web-1\n# speaker = Kim\n# text = Kim did not stop to rest.\n"
    texts = {
        "web": {"train.conllu": conllu, "dev.conllu": ""},
        "gum": {"train.conllu": "", "dev.conllu": ""},
        "novels": {"coref/tsv/tale.txt": "Chapter 1\nShe slept .\n"},
        "speeches": {"1801.txt": "Yes. We will\n rise. No."},
    }
    folders = (write_files(tmp_path / name, files) for name, files in texts.items())
    status.STATUS.make(write_files(tmp_path / "output", {}), *folders)
    assert read_files(tmp_path / "output") == {
        "train/written.txt": "It [rained|A].\n",
        "train/ewt.txt": "# complete\nKim did not [stop|N|not] to [rest|wanted|to].\n",
        "dev/litbank.txt": "# complete\nShe [slept|A] .\n",
        "test/inaugural.txt": "# complete\nWe will [rise|future|will].\n",
    }


def example(text, predicate, *arguments):
    """The predicate is its offsets and words, and an argument is its role, offsets and words."""
    parts = ['<rel relloc="{}">{}</rel>'.format(*predicate)]
    parts += ['<arg type="{}" start="{}" end="{}">{}</arg>'.format(*each) for each in arguments]
    return f"<example><text>{text}</text><propbank>{''.join(parts)}</propbank></example>"


def test_propbanks_examples_are_kept_only_if_they_are_sound(make):
    kim, gave = ("ARG0", 0, 0, "Kim"), ("1 3", "gave up")
    examples = [
        example("Kim gave `` up", gave, kim),
        example("Kim gave it up", ("2 3", "gave up"), kim),
        example("Lee gave it up", gave, kim),
        example("Kim gave it up", gave, ("ARG1", 3, 9, "up")),
        example("Kim gave it up", gave, kim, ("ARG1", 2, 3, "it up")),
        example("Kim gave it up", gave, ("ARGM-PNC", 2, 2, "it")),
        example("Kim gave *trace* up", gave, kim),
        example("Kim gave it away", ("1 3", "gave away"), kim),
        "<example><text>Kim gave up</text></example>",
    ]
    rolesets = f"""<roleset id="give_up.07">{"".join(examples)}</roleset>
        <roleset id="give_up.08"><note>Added for EWT.</note>{examples[0]}</roleset>"""
    files = make("propbank-examples", {"frames/give.xml": f"<frameset>{rolesets}</frameset>"})
    ((sentence,),) = (from_json(line).sentences for line in json_lines(files["train.jsonl"]))
    assert sentence.text == 'Kim gave " up' and sentence.partial_propositions
    assert sentence.propositions == (Frame((1, 3), "give_up.07", arguments=(("ARG0", 0, 1),)),)


def test_a_joined_sentence_has_the_annotations_of_every_file(make):
    treebank = """\
1 Kim Kim PROPN _ _ 2 nsubj _ Entity=(e1-person-1)
2 left leave VERB _ _ 0 root _ _

1 Go go VERB _ _ 0 root _ _

""".replace(" ", "\t")
    web = {
        "train.conllu": treebank,
        "train.gold_conll": "a 0 0 Kim NNP (TOP(S(NP*) - - (ARG0*)\n"
        "a 0 1 left VBD (VP*))) leave leave.11 (V*)\n",
        "train.factuality.jsonl": '{"tokens": ["Kim", "left"], '
        '"events": [{"token": 1, "factuality": 2.5}]}',
        "train.iob2": "Go\tB-OTH\n\nKim\tB-PER\nleft\tO\n",
    }
    gum = {"train.conllu": treebank, "train.mrg": "(ROOT (S (NP (NNP Kim)) (VP (VBD left))))"}
    files = make("joined", web, gum)
    (left,), (go,) = (each["sentences"] for each in json_lines(files["web.jsonl"]))
    assert [token["deprel"] for token in left["tokens"]] == ["nsubj", "root"]
    assert [(p["frame"], p["factuality"]) for p in left["propositions"]] == [("leave.11", 2.5)]
    assert [(name["label"], name["text"]) for name in left["entities"]] == [("person", "Kim")]
    assert "(NNP Kim)" in left["tree"] and go["entities"] == [] and "propositions" not in go
    ((left, go),) = (each["sentences"] for each in json_lines(files["gum.jsonl"]))
    assert left["mentions"][0]["text"] == "Kim" and "(NNP Kim)" in left["tree"] and "tree" not in go


def test_lessons_are_whole_articles_and_the_middles_of_books_in_plain_spelling(make):
    articles = [{"text": "A word. " * count} for count in (10, 100, 2000)]
    chapters = [f"{name}\r\nchapter " * 1000 for name in ("a", "b", "c", "d", "e")]
    debate = "( Applause ) The minute ' s silence , 5 % .\n"
    release = read_files(SAMPLE / "framenet")
    files = make(
        "lessons",
        {"articles.jsonl": "".join(json.dumps(article) + "\n" for article in articles)},
        {"book.txt": "\r\n\r\n".join(chapters)},
        {"english/1.en": debate, "french/1.fr": "Oui ."},
        release,
        {"train.sdp": (SAMPLE / "dm/train.sdp").read_text()},
        {"web.jsonl": "", "gum.jsonl": ""},
        {"train/a.txt": "Kim [left|A].", "test/a.txt": "Lee [stayed|A]."},
        {"train/a.txt": "[Ana|P1 name] sang.\n[She|P1] bowed.", "dev/a.txt": "[Bo|P1 name] ran."},
    )
    assert json_lines(files["text/wikipedia-00.jsonl"]) == [articles[1]]
    assert json_lines(files["text/novels-00.jsonl"]) == [{"text": " ".join(["c chapter"] * 1000)}]
    (speech,) = json_lines(files["text/speeches-00.jsonl"])
    assert speech == {"text": "(Applause) The minute's silence, 5%."}
    assert len(json_lines(files["dm/00.jsonl"])) == 30
    assert [entry["text"] for entry in json_lines(files["status/00.jsonl"])] == ["Kim left."]
    (story,) = json_lines(files["stories/00.jsonl"])
    assert story["text"].split() == ["Ana", "sang.", "She", "bowed."]
    assert len(story["sentences"]) == 2

"""Analyses written out for the drawing's tests, so that they depend on no model's answers."""

import io
from dataclasses import replace

from semparse_models.drawing import page
from semparse_models.drawing.glossary import Glossary
from semparse_models.formats.corpora.brackets import parse_tree
from semparse_models.structures import Arc, Argument, Document, Frame, Graph, Sentence, Tree

GLOSSARY = Glossary(
    {
        "Commerce_sell": "A Seller hands Goods to a Buyer, and is paid for them. A shop may sell.",
        "sell.01": "trade away",
    },
    {"Commerce_sell": {"Seller": "This FE is the one who is paid."}},
)


def analysis(target, name, confidence=0.9, latent_arcs=None, **roles):
    """Each role is its start and end, and perhaps a confidence. `ARGM_NEG` is `ARGM-NEG`."""
    return Frame(
        (target,),
        name,
        arguments=tuple(
            Argument(role.replace("ARGM_", "ARGM-"), *span[:2]) for role, span in roles.items()
        ),
        latent_arcs=latent_arcs,
        confidence=confidence,
        argument_confidences=tuple((*span, 0.9)[2] for span in roles.values()),
    )


def sentence(text, brackets, **analyses):
    tree, starts, end = parse_tree(brackets), [], 0
    for word in tree.leaves:
        starts.append(text.index(word, end))
        end = starts[-1] + len(word)
    analysed = Sentence.from_words(tree.leaves, tree=tree, **analyses)
    return replace(analysed, text=text, starts=tuple(starts))


SOLD = sentence(
    "Kim sold the boat on Monday.",
    "(S (NP (NNP Kim)) (VP (VBD sold) (NP (DT the) (NN boat)) (PP (IN on) (NP (NNP Monday))))"
    " (. .))",
    frames=(
        analysis(
            1,
            "Commerce_sell",
            latent_arcs=(Arc(1, 0, "ARG1"),),
            Seller=(0, 1),
            Goods=(2, 4),
            Time=(4, 6, 0.3),
        ),
        analysis(3, "Vehicle"),
    ),
    propositions=(analysis(1, "sell.01", ARG0=(0, 1), ARG1=(2, 4), ARGM_TMP=(4, 6, 0.3)),),
    graph=Graph(
        (
            *(Arc(1, 0, "ARG1"), Arc(1, 3, "ARG2"), Arc(2, 3, "BV")),
            *(Arc(4, 1, "ARG1"), Arc(4, 5, "ARG2")),
        ),
        (1,),
    ),
)
NEVER = sentence(
    "Never has the company fired a worker.",
    "(SINV (ADVP (RB Never)) (VBZ has) (NP (DT the) (NN company))"
    " (VP (VBN fired) (NP (DT a) (NN worker))) (. .))",
    frames=(analysis(4, "Firing", Employer=(2, 4), Employee=(5, 7)),),
    propositions=(analysis(4, "fire.02", ARG0=(2, 4), ARG1=(5, 7)),),
)
UNWILLING = sentence(
    "The mayor has so far not been willing to sell the harbour.",
    "(S (NP (DT The) (NN mayor)) (VP (VBZ has) (ADVP (RB so) (RB far)) (RB not) (VP (VBN been)"
    " (ADJP (JJ willing) (S (VP (TO to) (VP (VB sell) (NP (DT the) (NN harbour)))))))) (. .))",
    frames=(analysis(9, "Commerce_sell", Seller=(0, 2), Goods=(10, 12)),),
    propositions=(analysis(9, "sell.01", ARG0=(0, 2), ARG1=(10, 12)),),
)
CONTRACTED = sentence(
    "Kim didn't sell the boat and can't buy a car.",
    "(S (NP (NNP Kim)) (VP (VP (VBD did) (RB n't) (VP (VB sell) (NP (DT the) (NN boat)))) (CC and)"
    " (VP (MD ca) (RB n't) (VP (VB buy) (NP (DT a) (NN car))))) (. .))",
    frames=(
        analysis(3, "Commerce_sell", Seller=(0, 1), Goods=(4, 6)),
        analysis(9, "Commerce_buy", Buyer=(0, 1), Goods=(10, 12)),
    ),
    propositions=(
        analysis(3, "sell.01", ARG0=(0, 1), ARGM_NEG=(2, 3), ARG1=(4, 6)),
        analysis(9, "buy.01", ARG0=(0, 1), ARGM_MOD=(7, 8), ARGM_NEG=(8, 9), ARG1=(10, 12)),
    ),
)
MAYBE = sentence(
    "Lee may buy it.",
    "(S (NP (NNP Lee)) (VP (MD may) (VP (VB buy) (NP (PRP it)))) (. .))",
    frames=(analysis(2, "Commerce_buy", 0.4, Buyer=(0, 1), Goods=(3, 4)),),
    propositions=(analysis(2, "buy.01", 0.4, ARG0=(0, 1), ARGM_MOD=(1, 2), ARG1=(3, 4)),),
)
STORY = [Document.of(each) for each in (SOLD, NEVER, CONTRACTED, MAYBE)]


def crowded(name):
    """Sixty words, a dozen frames and crossing arcs, with `name` for every word and label."""
    words = tuple(f"{name}{number}" for number in range(60))
    arguments = (Argument(name, 0, 2), Argument("B", 40, 60))
    frames = tuple(
        Frame((token,), name, name, arguments, (Arc(token, 0, name), Arc(token, 45, "B")))
        for token in range(3, 39, 3)
    )
    proposition = Frame((3,), name, None, arguments, argument_descriptions=(name, name))
    arcs = [Arc(token, token + 1, name) for token in range(0, 59, 2)]
    arcs += [Arc(token + 4, token, "compound") for token in range(0, 55, 3)]
    arcs += [Arc(1, 58, "ARG2"), Arc(57, 2, "ARG1")]
    chains = {(token, 60): "VP" for token in range(59)} | {(0, 1): name}
    parsed = Sentence.from_words(
        words,
        frames=frames,
        propositions=(proposition,),
        graph=Graph(tuple(arcs), (0,)),
        tree=Tree.from_chains(chains, (name,) * 60, words),
    )
    return Document(parsed.text, (parsed,), name, {name: name}, name)


def as_html(documents, glossary=GLOSSARY):
    stream = io.StringIO()
    page.write(documents, stream, glossary)
    return stream.getvalue()

"""Analyses written out for the drawing's tests, so that they depend on no model's answers."""

import io
from dataclasses import replace

from semparse_models.drawing import page
from semparse_models.drawing.glossary import Glossary
from semparse_models.formats import statuses
from semparse_models.formats.corpora.brackets import parse_tree
from semparse_models.structures import Arc, Argument, Document, Frame, Graph, Sentence, Tree
from semparse_models.structures.mentions import COREFERENCE, Entity, Mention, Mentions, Quotation
from semparse_models.structures.statuses import STATUS, UNCERTAIN, EventStatus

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

SAM, ACME = Entity(1, "Sam Ortiz", "person"), Entity(2, "Acme", "organization")
OSLO, MONDAY = Entity(3, "Oslo", "place"), Entity(4, "Monday")


def mention(start, end, entity, form="name", confidence=1.0):
    return Mention(start, end, entity, entity.type or "thing", form, (start, end), confidence)


def with_mentions(analysed, *mentions, quotations=()):
    return analysed.with_annotation(COREFERENCE, Mentions.of(mentions, quotations))


def with_modality(analysed, token, modality, cue):
    status = EventStatus(token, 1.0, UNCERTAIN, modality, cue)
    return analysed.with_annotation(STATUS, statuses.to_json([status]))


def said_by(analysed, speaker):
    """The whole sentence is a quotation."""
    return with_mentions(analysed, quotations=[Quotation(0, len(analysed), speaker, 0.9)])


def _transitive(text, subject, verb, thing):
    """Three words, of which the first and the last are given with their tags."""
    brackets = f"(S (NP {subject}) (VP (VBD {verb}) (NP {thing})) (. .))"
    return sentence(text, brackets, propositions=(analysis(1, "act.01", ARG0=(0, 1), ARG1=(2, 3)),))


_ABOUT_SAM = (
    with_mentions(
        sentence(
            "Sam Ortiz and Acme met on Monday.",
            "(S (NP (NP (NNP Sam) (NNP Ortiz)) (CC and) (NP (NNP Acme)))"
            " (VP (VBD met) (PP (IN on) (NP (NNP Monday)))) (. .))",
            propositions=(analysis(4, "meet.03", ARG0=(0, 4), ARGM_TMP=(5, 7)),),
        ),
        *(mention(0, 2, SAM), mention(3, 4, ACME), mention(6, 7, MONDAY)),
    ),
    with_mentions(
        _transitive("Acme hired him.", "(NNP Acme)", "hired", "(PRP him)"),
        *(mention(0, 1, ACME), mention(2, 3, SAM, "pronoun", 0.9)),
    ),
    with_mentions(
        sentence(
            "Lee sold his Oslo flat.",
            "(S (NP (NNP Lee)) (VP (VBD sold) (NP (PRP$ his) (NNP Oslo) (NN flat))) (. .))",
            propositions=(analysis(1, "sell.01", ARG0=(0, 1), ARG1=(2, 5)),),
        ),
        *(mention(2, 3, SAM, "pronoun", 0.7), mention(3, 4, OSLO)),
    ),
    with_mentions(
        _transitive("He thanked Lee.", "(PRP He)", "thanked", "(NNP Lee)"),
        mention(0, 1, SAM, "pronoun", 0.3),
    ),
    said_by(with_modality(MAYBE, 2, "possible", (1,)), ACME),
)


def document(*analysed):
    """One text of these sentences."""
    placed, offset = [], 0
    for each in analysed:
        placed.append(replace(each, offset=offset))
        offset += len(each.text) + 1
    return Document(" ".join(each.text for each in analysed), tuple(placed))


#: Sam is a conjunct, a patient as "him", a possessor as "his", and a "He" that is in doubt.
ABOUT_SAM = document(*_ABOUT_SAM)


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

"""Every corpus that `allennlp corpora` knows, by name."""

from collections.abc import Iterator, Sequence

from semparse_experiments.corpora.corpus import Corpus
from semparse_experiments.corpora.recipes import (
    craft,
    dm,
    ewt,
    gap,
    gum,
    joined,
    lessons,
    litbank,
    nltk_packages,
    propbank_examples,
    propbank_frames,
    qanom,
    spacy_vectors,
    status,
    veridicality,
    wikipedia,
    written,
)
from semparse_models.errors import check_name

CATALOGUE = {
    corpus.name: corpus
    for corpus in (
        nltk_packages.FRAMENET,
        nltk_packages.FRAMENET_15,
        dm.DM,
        dm.WSJ,
        craft.CRAFT,
        gum.GUM,
        nltk_packages.PTB_SAMPLE,
        ewt.EWT,
        propbank_frames.PROPBANK_FRAMES,
        propbank_examples.PROPBANK_EXAMPLES,
        joined.JOINED,
        litbank.LITBANK,
        gap.GAP,
        qanom.QANOM,
        veridicality.VERIDICALITY,
        status.STATUS,
        status.STATUS_REUTERS,
        written.STORIES,
        written.IMPLIED_AGENTS,
        nltk_packages.WORD2VEC,
        spacy_vectors.SPACY_VECTORS,
        wikipedia.WIKIPEDIA,
        litbank.NOVELS,
        nltk_packages.EUROPARL,
        lessons.LESSONS,
        nltk_packages.INAUGURAL,
        nltk_packages.REUTERS,
    )
}


def named(names: Sequence[str]) -> list[Corpus]:
    for name in names:
        check_name(name, CATALOGUE, f"`allennlp corpora list` has no corpus {name!r}")
    return [CATALOGUE[name] for name in names]


def describe(corpus: Corpus) -> Iterator[str]:
    """The lines that `allennlp corpora list` prints for a corpus."""
    yield f"{corpus.name}: {corpus.summary}"
    yield f"  licence: {corpus.terms}"
    if corpus.sources:
        yield f"  sources: {', '.join(dict.fromkeys(source.name for source in corpus.sources))}"
    if corpus.needs:
        yield f"  needs:   {', '.join(needed.name for needed in corpus.needs)}"
    if corpus.variables:
        yield f"  sets:    {' '.join(corpus.variables)}"

"""The ontology that a frames task learns: what its corpora declare, and what they show."""

import logging
from collections.abc import Sequence

from semparse_models.structures import Ontology, Sentence
from semparse_models.text.lexicon import Lexicon, name_unit

logger = logging.getLogger(__name__)


def observed_ontology(declared: Ontology, sentences: Sequence[Sentence], language: str) -> Ontology:
    """The declared one, with the frames, roles and lexical units that the sentences add to it.

    A target that names no lexical unit gets one from its words, unless a known one fits it.
    """
    annotations = [
        (sentence, frame, frame.name)
        for sentence in sentences
        for frame in sentence.frames or ()
        if frame.name
    ]
    if not annotations:
        return declared
    ontology = Ontology().update(declared.to_json())
    for _, frame, _ in annotations:
        ontology.observe(frame)
    if declared.roles and (undeclared := sorted(ontology.roles.keys() - declared.roles.keys())):
        names = ", ".join(undeclared)
        logger.warning("The ontology lacks these frames, which are added: %s", names)
    lexicon = Lexicon(ontology.evoked, language)
    for sentence, frame, name in annotations:
        if frame.lexical_unit is None:
            units = lexicon.units(sentence, frame.target)
            if not any(name in ontology.evoked[unit] for unit in units):
                ontology.add(name, {}, [name_unit(sentence, frame.target, language)])
    return ontology

"""What the task keeps of its corpus and of the frame files."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from allennlp.common.checks import ConfigurationError

from semparse_models.formats.rolesets import read_rolesets
from semparse_models.structures import Sentence
from semparse_models.structures.rolesets import Rolesets
from semparse_models.tasks.propbank.particles import with_particles_as_arguments
from semparse_models.tasks.propbank.senses import names_for
from semparse_models.text.words import verb_lemma


def learn_labels(
    sentences: Sequence[Sentence], frame_files: str | None, language: str
) -> dict[str, Any]:
    """The frame files gain each roleset that the corpus gives a word and they do not."""
    rolesets = Rolesets()
    if frame_files:
        rolesets = read_rolesets(Path(frame_files).expanduser())
    roles, trained, is_rated = set[str](), set[str](), False
    for sentence in sentences:
        for proposition in map(with_particles_as_arguments, sentence.propositions or ()):
            roles.update(argument.role for argument in proposition.arguments)
            is_rated = is_rated or proposition.factuality is not None
            if proposition.name:
                trained.add(proposition.name)
                word = sentence.words[proposition.target[0]]
                if proposition.name not in names_for(word, rolesets, language):
                    rolesets.observe(proposition.name, verb_lemma(word, language))
    if not roles:
        problem = "the model has the task propbank, and no training corpus has an argument"
        raise ConfigurationError(problem)
    return {
        "roles": sorted(roles),
        "rolesets": rolesets.to_json(),
        "trained": sorted(trained),
        "is_rated": is_rated,
    }

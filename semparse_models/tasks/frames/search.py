"""A search for some frames, as `--frames`, `--family` and `--lexicon` ask for it."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from difflib import get_close_matches

from semparse_models.errors import InputError
from semparse_models.structures import Frame, Ontology, Sentence
from semparse_models.structures.families import renamed_roles
from semparse_models.tasks.frames.choice import TargetChoice
from semparse_models.text.user_lexicon import UserLexicon


def _check_frames(names: Iterable[str], known_frames: Collection[str]) -> None:
    for name in names:
        if name not in known_frames:
            close = " or ".join(get_close_matches(name.capitalize(), known_frames))
            remedy = f"did you mean {close}?" if close else "`allennlp frames WORD` finds names"
            raise InputError(f"the model knows no frame {name!r}; {remedy}")


class FrameSearch:
    """A frame that is in several of the `families` takes its roles' names from the first."""

    def __init__(
        self,
        ontology: Ontology,
        choice: TargetChoice,
        frames: Sequence[str],
        families: Sequence[str],
        lexicon: UserLexicon | None,
    ) -> None:
        _check_frames([*frames, *families], ontology.roles)
        if families and not ontology.links:
            raise InputError("this model's frames have no relations, and so no families")
        for evoked in lexicon.evoked.values() if lexicon else ():
            _check_frames(evoked, ontology.roles)
        self._role_names = renamed_roles(families, ontology)
        self.labels = {*frames, *self._role_names}
        self._choice, self._lexicon = choice, lexicon

    def may_match(self, sentence: Sentence) -> bool:
        sources = self._choice, self._lexicon
        return any(each and each.may_evoke(sentence, self.labels) for each in sources)

    def matches(self, found: Iterable[Frame]) -> tuple[Frame, ...]:
        return tuple(self._with_family_roles(frame) for frame in found if frame.name in self.labels)

    def _with_family_roles(self, frame: Frame) -> Frame:
        names = self._role_names.get(frame.name or "", {})
        arguments = (
            argument._replace(role=names.get(argument.role, argument.role))
            for argument in frame.arguments
        )
        return replace(frame, arguments=tuple(arguments))

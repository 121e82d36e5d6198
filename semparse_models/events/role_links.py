"""Which of a frame's roles a PropBank role stands for."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from semparse_models.structures import Ontology
from semparse_models.structures.families import lineage_of
from semparse_models.structures.rolesets import Role


@dataclass(frozen=True)
class RoleLinks:
    """PropBank links a role to some frames, and the link holds for those frames' families.

    So the agent of "acquire", which is the `Recipient` of `Getting`, is also the `Buyer` of
    `Commerce_buy`.
    """

    ontology: Ontology = field(default_factory=Ontology)
    #: For a frame that was selected through a family: the names that its roles have taken.
    renamed: Mapping[str, Mapping[str, str]] = field(default_factory=dict)

    def name_in(self, frame: str, role: Role) -> str:
        """In lower case. With no link, it is the role's description, such as "buyer"."""
        links = [(name, element.lower()) for name, element in role.framenet_roles]
        direct = next((element for name, element in links if name == frame), None)
        linked = direct or self._inherited(frame, links) or role.description.lower()
        names = self.renamed.get(frame, {})
        return next((names[own].lower() for own in names if own.lower() == linked), linked)

    def _inherited(self, frame: str, links: list[tuple[str, str]]) -> str | None:
        for own in self.ontology.roles.get(frame, ()):
            lineage = lineage_of(frame, own, self.ontology)
            if any((name, element.lower()) in links for name, element in lineage):
                return own.lower()
        return None

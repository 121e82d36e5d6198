from semparse_models.formats.corpora.ontology import read_ontology
from semparse_models.structures import Argument, Frame, Ontology
from semparse_models.structures.families import family_of
from semparse_models.tasks.frames.search import FrameSearch
from tests.support import save

ROLES = {
    "Attack": ["Assailant", "Victim"],
    "Invading": ["Invader", "Land", "Route"],
    "Raiding": ["Raider"],
    "Defending": ["Defender"],
}
#: Each relation's type, child and parent, and a child's role with its parent's.
RELATIONS = [
    ("Inheritance", "Invading", "Attack", "Invader", "Assailant"),
    ("Perspective_on", "Raiding", "Invading", "Raider", "Invader"),
    ("Using", "Defending", "Attack", "Defender", "Victim"),
]


def release(folder):
    for frame, roles in ROLES.items():
        elements = "".join(
            f'<FE name="{role}" coreType="Core"><definition>The {role}.</definition></FE>'
            for role in roles
        )
        save(folder / f"frame/{frame}.xml", f'<frame name="{frame}">{elements}</frame>')
    relations = "".join(
        f'<frameRelationType name="{kind}">'
        f'<frameRelation subFrameName="{child}" superFrameName="{parent}">'
        f'<FERelation subFEName="{role}" superFEName="{parents_role}"/>'
        "</frameRelation></frameRelationType>"
        for kind, child, parent, role, parents_role in RELATIONS
    )
    save(folder / "frRelation.xml", f"<frameRelations>{relations}</frameRelations>")
    return Ontology().update(read_ontology(folder).to_json())  # As an archive keeps it.


def test_a_family_follows_inheritance_and_perspectives_at_any_depth(tmp_path):
    ontology = release(tmp_path)
    assert ontology.role_definitions["Raiding"] == {"Raider": "The Raider."}
    assert family_of("Attack", ontology) == {
        "Attack": {"Assailant": "Assailant", "Victim": "Victim"},
        "Invading": {"Invader": "Assailant"},
        "Raiding": {"Raider": "Assailant"},
    }


def test_a_selected_family_has_its_heads_names_for_roles(tmp_path):
    roles = Argument("Invader", 0, 1), Argument("Route", 2, 3)
    frames = Frame((1,), "Invading", arguments=roles), Frame((2,), "Defending")
    (frame,) = FrameSearch(release(tmp_path), None, [], ["Attack"], None).matches(frames)
    assert (frame.name, [role for role, *_ in frame.arguments]) == (
        "Invading",
        ["Assailant", "Route"],
    )


def test_a_role_whose_name_another_has_taken_stays_apart_from_it(tmp_path):
    ontology = release(tmp_path)
    ontology.add("Invading", {"Assailant": "Peripheral"})
    frame = Frame(
        (1,), "Invading", arguments=(Argument("Invader", 0, 1), Argument("Assailant", 2, 3))
    )
    (frame,) = FrameSearch(ontology, None, [], ["Attack"], None).matches([frame])
    assert [role for role, *_ in frame.arguments] == ["Assailant", "Invading.Assailant"]

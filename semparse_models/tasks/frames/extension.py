"""Gives a trained frames task more frames, lexical units and roles."""

from collections.abc import Collection, Mapping

import torch
from torch import nn

from semparse_models.structures import Ontology
from semparse_models.tasks.frames.inventory import FrameInventory
from semparse_models.text.lexicon import suffix_of

#: The task's weights that have a row for each frame, lexical unit or role.
TABLES = {
    "scorer.frames": "frames",
    "scorer.frame_bias": "frames",
    "prototypes.directions": "frames",
    "scorer.units": "units",
    "targets.scorer.units": "units",
    "targets.scorer.unit_bias": "units",
    "scorer.roles": "roles",
    "scorer.role_bias": "roles",
}


def names_to_learn(old: Ontology, added: Ontology) -> dict[str, list[str]]:
    """The added frames, and those of their lexical units and roles that no old frame has."""
    old_roles, added_roles = (
        {role for roles in ontology.roles.values() for role in roles} for ontology in (old, added)
    )
    return {
        "frames": sorted(added.roles),
        "units": sorted(added.evoked.keys() - old.evoked.keys()),
        "roles": sorted(added_roles - old_roles),
    }


def added_senses(old: Ontology, added: Ontology) -> dict[str, list[str]]:
    """The frames that are gained by lexical units whose words the model already knows.

    Annotations with no tags give units with no suffix, so `recall` shares its word with `recall.v`.
    """
    known = {*old.evoked, *(unit.removesuffix(f".{suffix_of(unit)}") for unit in old.evoked)}
    gained = {
        unit: sorted(set(added.evoked[unit]) - set(old.evoked.get(unit, ())))
        for unit in sorted(added.evoked.keys() & known)
    }
    return {unit: frames for unit, frames in gained.items() if frames}


def train_only(model: nn.Module, learned: Mapping[str, Collection[str]]) -> None:
    """Freezes every weight but the rows of these frames, units and roles."""
    model.requires_grad_(False)
    task = model.get_submodule("frames")
    inventory: FrameInventory = task.inventory  # type: ignore[assignment]
    for table, weights in task.named_parameters():
        if kind := TABLES.get(table):
            is_learned = [label in learned[kind] for label in inventory.row_labels()[kind]]
            mask = torch.tensor(is_learned).reshape(-1, *[1] * (weights.ndim - 1))
            weights.requires_grad_()
            weights.register_hook(lambda gradient, mask=mask: gradient * mask.to(gradient))

"""Gives a trained frames task more frames, lexical units and roles."""

from collections.abc import Iterable, Mapping

import torch
from torch import nn

from semparse_models.modules.frames import UNKNOWN_UNIT
from semparse_models.structures import Ontology
from semparse_models.tasks.frames.inventory import FrameInventory

#: The weights of a model that have a row for each frame, lexical unit or role.
_TABLES = {
    "frames.scorer.frames": "frames",
    "frames.scorer.frame_bias": "frames",
    "frames.scorer.units": "units",
    "frames.targets.scorer.units": "units",
    "frames.targets.scorer.unit_bias": "units",
    "frames.scorer.roles": "roles",
    "frames.scorer.role_bias": "roles",
}


def _rows_by_name(model: nn.Module) -> dict[str, dict[str, int]]:
    inventory: FrameInventory = model.get_submodule("frames").inventory  # type: ignore[assignment]
    units = {"": UNKNOWN_UNIT} | inventory.unit_ids
    return {"frames": inventory.frame_ids, "units": units, "roles": inventory.role_ids}


def names_to_learn(old: Ontology, added: Ontology) -> dict[str, list[str]]:
    """The added frames and lexical units, and those of their roles that no old frame has."""
    old_roles, added_roles = (
        {role for roles in ontology.roles.values() for role in roles} for ontology in (old, added)
    )
    return {
        "frames": sorted(added.roles),
        "units": sorted(added.evoked),
        "roles": sorted(added_roles - old_roles),
    }


def copy_weights(base: nn.Module, model: nn.Module) -> None:
    """The model's tables have more rows than its base's. The new ones stay as they started."""
    weights, first_values = base.state_dict(), model.state_dict()
    old_rows, new_rows = _rows_by_name(base), _rows_by_name(model)
    for table in _TABLES.keys() & weights.keys():
        old, new = old_rows[_TABLES[table]], new_rows[_TABLES[table]]
        first_values[table][[new[name] for name in old]] = weights[table][list(old.values())]
        weights[table] = first_values[table]
    model.load_state_dict(weights)


def train_only(model: nn.Module, learned: Mapping[str, Iterable[str]]) -> None:
    """Freezes every weight but the rows of these frames, units and roles."""
    rows = _rows_by_name(model)
    for table, weights in model.named_parameters():
        weights.requires_grad_(table in _TABLES)
        if kind := _TABLES.get(table):
            mask = torch.zeros(len(weights), *[1] * (weights.ndim - 1))
            mask[[rows[kind][name] for name in learned[kind]]] = 1
            weights.register_hook(lambda gradient, mask=mask: gradient * mask.to(gradient))

"""Brings the vocabulary of an archive of format 1 or 2 up to date."""

from typing import Any

from semparse_models.structures import Ontology


def with_labels_by_task(labels: dict[str, Any], ontology: Ontology) -> dict[str, Any]:
    """Those formats had three tasks, and kept all their labels side by side in `labels.json`."""
    if "tasks" in labels:
        return labels
    has_parts = {"arguments": ontology.roles, "arcs": labels.get("arcs")}
    return labels | {
        "tasks": {
            "frames": {"ambiguous_units": labels.get("ambiguous_units", [])},
            "dm": labels.get("arcs", {}),
            "trees": {"chains": labels.get("chains", []), "tags": labels.get("tags", [])},
            "pruner": sorted(kind for kind, is_annotated in has_parts.items() if is_annotated),
        }
    }

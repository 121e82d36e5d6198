"""The paper's Tables 2 to 5 as Markdown, with our runs' figures beside the published ones."""

from collections.abc import Iterator
from typing import Any

from semparse_experiments.comparisons import COMPARISON_HEADINGS, comparison_cells
from semparse_experiments.sweeps.tables import mean_cell, table

#: For each system, each seed's figures by corpus.
Results = dict[str, list[dict[str, dict[str, float]]]]

NAMES = {
    "basic": "BASIC",
    "dm": "DM alone",
    "noctp": "NoCTP",
    "full": "FULL",
    "ensemble": "FULL, 2×",
}
#: The FrameNet release that has each number of frames.
RELEASES = {1019: "1.5", 1221: "1.7"}

_HEADINGS = {
    "precision": "precision",
    "recall": "recall",
    "f1": "F1",
    "accuracy": "frame accuracy",
    "ambiguous_accuracy": "on ambiguous units",
    "authors_f1": "F1 by the authors' scorer",
}
#: The paper's test figures, in the order of `_HEADINGS`. It does not say which scorer gave them.
_FRAMES = {
    "1.5": {
        "basic": (79.2, 71.7, 75.3, 89.2, 76.3),
        "noctp": (76.9, 74.8, 75.8, 89.2, 76.4),
        "full": (80.4, 73.5, 76.8, 89.9, 77.7),
        "ensemble": (80.4, 74.7, 77.4, 90.0, 78.0),
    },
    "1.7": {
        "basic": (78.0, 72.1, 75.0, 88.6, 76.6),
        "noctp": (79.8, 72.4, 75.9, 88.5, 76.3),
        "full": (80.2, 72.9, 76.4, 89.1, 77.5),
    },
}
_DM = {"dm": (90.0, 84.6), "noctp": (89.9, 85.2), "full": (90.5, 85.9), "ensemble": (91.2, 86.6)}


def _cell(runs: list[dict[str, Any]], corpus: str, key: str, published: float | None) -> str:
    ours = mean_cell([run[corpus][key] for run in runs if corpus in run])
    return f"{ours} ({published})" if ours and published else ours


def _frame_tables(results: Results, release: str | None, is_test: bool) -> Iterator[str]:
    keys = list(_HEADINGS)
    published = _FRAMES.get(release or "", {}) if is_test else {}
    parts = {f"Table 4: FrameNet {release or ''}".strip(): keys}
    if release == "1.5":
        parts = {
            "Table 2: FrameNet 1.5": ["precision", "recall", "f1", "authors_f1"],
            "Table 3: FrameNet 1.5, frames alone": ["accuracy", "ambiguous_accuracy"],
        }
    for title, shown in parts.items():
        rows = []
        for system, runs in results.items():
            if any("frames" in run for run in runs):
                figures = dict(zip(keys, published.get(system, ()), strict=False))
                cells = [_cell(runs, "frames", key, figures.get(key)) for key in shown]
                rows.append([NAMES[system], str(len(runs)), *cells])
        yield from table(title, ["system", "seeds", *map(_HEADINGS.__getitem__, shown)], rows)


def _dm_table(results: Results) -> Iterator[str]:
    results = {system: runs for system, runs in results.items() if system in _DM}
    scored = {name for runs in results.values() for run in runs for name in run}
    corpora = [name for name in ("id", "ood", "dev") if name in scored]
    if not corpora:
        return
    rows = []
    for system, runs in results.items():
        figures = dict(zip(("id", "ood"), _DM[system], strict=True))
        cells = [_cell(runs, corpus, "f1", figures.get(corpus)) for corpus in corpora]
        rows.append([NAMES[system], str(len(runs)), *cells])
    yield from table("Table 5: DM, labelled F1", ["system", "seeds", *corpora], rows)
    if {"id", "ood"} & set(corpora):
        yield "The paper's figures are on the official DM corpus, and compare with no other."


def _comparison_tables(comparisons: list[dict[str, Any]]) -> Iterator[str]:
    by_sentences, by_seeds = [], []
    for comparison in comparisons:
        pair = f"{NAMES[comparison['system']]} against {NAMES[comparison['baseline']]}"
        by_sentences.append([pair, comparison["corpus"], *comparison_cells(comparison)])
        if "p" in (over_seeds := comparison["over_seeds"]):
            by_seeds.append([pair, comparison["corpus"], *comparison_cells(over_seeds)])
    header = ["", "corpus", *COMPARISON_HEADINGS]
    yield from table("Paired bootstrap, first seeds", header, by_sentences)
    yield from table("Welch's t-test, all seeds", header, by_seeds)


def markdown(summary: dict[str, Any]) -> str:
    results, split = summary["results"], summary["split"]
    parts = [
        f"# The paper's systems, at {summary['fraction']:g} of its schedule",
        *(
            f"{NAMES[system]} is at {fraction:g} of the schedule."
            for system, fraction in summary["fractions"].items()
            if fraction != summary["fraction"]
        ),
        f"Frames are scored on FrameNet's {split} set. A cell has the mean and the standard "
        "deviation over seeds, and then any figure of the paper's in brackets.",
        *_frame_tables(results, summary["release"], split == "test"),
        *_dm_table(results),
        *_comparison_tables(summary["comparisons"]),
    ]
    return "\n\n".join(parts) + "\n"

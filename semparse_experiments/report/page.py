"""The report as one page, which needs no other file."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any
from urllib.parse import quote

from markupsafe import Markup

from semparse_experiments.comparisons import COMPARISON_HEADINGS, comparison_cells
from semparse_experiments.kinds import KINDS
from semparse_models.drawing.markup import tag
from semparse_models.metrics.breakdown import ERRORS
from semparse_models.metrics.tally import ratio

_SCORES = {
    "precision": "precision",
    "recall": "recall",
    "f1": "F1",
    "las": "LAS",
    "uas": "UAS",
    "upos_accuracy": "UPOS",
    "frames_only_recall": "gold targets found and rightly framed",
    "ambiguous_accuracy": "frame accuracy, ambiguous units",
    "unlabelled_f1": "unlabelled F1",
    "exact_match": "exact match",
    "tag_accuracy": "tag accuracy",
}
_ERRORS = {
    "frame": "Frame: the wrong one",
    "role": "Role: a gold span with the wrong role",
    "span": "Span: the right role, on a span that overlaps the gold one",
    "spurious": "Argument: it overlaps no gold span",
    "missing": "Missing: a gold argument that no predicted span overlaps",
    "other": "Other: both the span and the role are wrong",
    "role_in_right_frame": "Role errors under the right frame",
}
_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; max-width: 62rem; margin: 2rem auto; padding: 0 1rem }
table { border-collapse: collapse; margin: 0.5rem 2rem 1rem 0; font-variant-numeric: tabular-nums }
th, td { padding: 0.2rem 0.7rem; border-bottom: 1px solid #ccc; text-align: right }
th:first-child, td:first-child, caption { text-align: left }
.tables { display: flex; flex-wrap: wrap; align-items: start; overflow-x: auto }
img { max-width: 100% }
"""


def _table(header: Iterable[str], rows: Iterable[Sequence[str]], caption: str = "") -> Markup:
    lines = [("th", header), *(("td", row) for row in rows)]
    cells = (tag("tr", "", *(tag(kind, "", cell) for cell in row)) for kind, row in lines)
    return tag("table", "", tag("caption", "", caption), *cells)


def _section(title: str, note: str, *content: Markup) -> Markup:
    return tag(
        "section", "", tag("h3", "", title), tag("p", "", note), tag("div", "tables", *content)
    )


def _image(svg: str, description: str) -> Markup:
    address = f"data:image/svg+xml,{quote(svg)}"
    return Markup('<img src="{}" alt="{}">').format(address, description)


def _scores(systems: dict[str, Any]) -> Markup:
    keys = [key for key in _SCORES if all(key in entry["scores"] for entry in systems.values())]
    rows = (
        [name, *(f"{100 * entry['scores'][key]:.2f}" for key in keys)]
        for name, entry in systems.items()
    )
    table = _table(["system", *map(_SCORES.__getitem__, keys)], rows)
    return _section("Scores", "By the official scorer, in per cent.", table)


def _comparisons(comparisons: list[dict[str, Any]]) -> Markup:
    rows = (
        [f"{comparison['system']} against {comparison['baseline']}", *comparison_cells(comparison)]
        for comparison in comparisons
    )
    note = "A two-sided paired bootstrap test over sentences. It says nothing of other seeds."
    return _section("Significance", note, _table(["", *COMPARISON_HEADINGS], rows))


def _errors(systems: dict[str, Any]) -> Markup:
    def cell(errors: dict[str, int], kind: str) -> str:
        total = sum(errors[error] for error in ERRORS)
        return f"{errors[kind]:,} ({ratio(errors[kind], total):.1%})"

    rows = (
        [name, *(cell(entry["errors"], kind) for entry in systems.values())]
        for kind, name in _ERRORS.items()
    )
    note = "Counts, and shares of all errors, at the targets that the gold data has too."
    return _section("Errors", note, _table(["", *systems], rows))


def _confusions(systems: dict[str, Any]) -> Markup:
    tables = [
        _table(
            ["gold → predicted", "count"],
            ([f"{pair['gold']} → {pair['system']}", f"{pair['count']:,}"] for pair in confused),
            f"{name}: {kind}",
        )
        for name, entry in systems.items()
        for kind, confused in entry["confusions"].items()
        if confused
    ]
    note = "Wrong labels in the right place." if tables else "No label in a right place is wrong."
    return _section("Commonest confusions", note, *tables)


def _calibration(systems: dict[str, Any], svg: str) -> Markup:
    rows = (
        [f"{name}: {kind}", f"{calibration['error']:.3f}"]
        for name, entry in systems.items()
        for kind, calibration in entry["calibration"].items()
    )
    note = "A system whose confidences can be trusted lies on the dotted line."
    table = _table(["", "expected calibration error"], rows)
    return _section("Calibration", note, _image(svg, "Accuracy against confidence"), table)


def _task(task: str, numbers: dict[str, Any], plots: dict[str, str]) -> Iterator[Markup]:
    systems, kind = numbers["systems"], KINDS[numbers["kind"]]
    title = str(kind.title)
    yield tag("h2", "", title if title.lower() == task else f"{title}: {task}")
    yield _scores(systems)
    if numbers["comparisons"]:
        yield _comparisons(numbers["comparisons"])
    if kind.has_breakdown:
        yield _errors(systems)
        plot = _image(plots["lengths"], "Precision and recall against the length of arguments")
        yield _section("Arguments by length", "Right if the frame, role and span all are.", plot)
        if "calibration" in plots:
            yield _calibration(systems, plots["calibration"])
    yield _confusions(systems)


def page(gold: str, tasks: dict[str, Any], plots: dict[str, str]) -> str:
    title = f"Systems against {gold}"
    body = (part for task, numbers in tasks.items() for part in _task(task, numbers, plots))
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8"><link rel="icon" href="data:,">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"{tag('title', '', title)}<style>{_STYLE}</style>"
        f"{tag('body', '', tag('h1', '', title), *body)}</html>\n"
    )

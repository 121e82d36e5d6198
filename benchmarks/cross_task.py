"""What a trained model's cross-task parts do: their size, their effect, and where its arcs land.

FrameNet marks no heads, so an argument's head comes from the English model's tree, by Collins's
rules. Arcs are counted on the gold arguments that a model finds, if they lie apart from the target,
and have several tokens and one head.
"""

import argparse
import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from allennlp.models import load_archive
from more_itertools import chunked

from semparse_models.formats.codecs import read_documents
from semparse_models.formats.source import Source
from semparse_models.structures import Sentence
from semparse_models.structures.lexicalised import lexicalise
from semparse_models.structures.parts import Floats
from semparse_models.structures.records import FRAMES

BATCH = 16
#: No score reaches this threshold, so it takes the parts away from a trained model.
NO_PARTS = 1e9


def parsed(model: Any, gold: Sequence[Sentence], *tasks: str) -> list[Sentence]:
    batches = chunked(map(Sentence.without_answers, gold), BATCH)
    return [sentence for batch in batches for sentence in model.parse(batch, tasks)]


@torch.no_grad()
def magnitudes(model: Any, gold: Sequence[Sentence]) -> Floats:
    """Those of all the cross-task scores that survive the pruners."""
    batches = map(model.encode, chunked(map(Sentence.without_answers, gold), BATCH))
    chunks = (chunk for batch in batches for _, chunk in model.frames.scored_problems(batch))
    all_scores = (parts.cross_scores for chunk in chunks for parts in chunk)
    return np.concatenate([np.abs(scores[scores != 0]) for scores in all_scores])


def landings(
    gold: Sentence, found: Sentence, reference: Sentence
) -> Iterator[tuple[bool, bool, float]]:
    """For each argument: whether an arc enters it, whether one reaches its head, and the chance."""
    assert reference.tree is not None
    governors = {arc.dependent: arc.head for arc in lexicalise(reference.tree).arcs}
    for wanted, frame in zip(gold.frames or (), found.frames or (), strict=True):
        dependents = {arc.dependent for arc in frame.latent_arcs or ()}
        for _, start, end in set(frame.arguments) & set(wanted.arguments):
            tokens = set(range(start, end))
            heads = {token for token in tokens if governors.get(token) not in tokens}
            if len(tokens) > 1 and len(heads) == 1 and tokens.isdisjoint(frame.target):
                inside = dependents & tokens
                yield bool(inside), heads <= inside, len(inside) / len(tokens)


def with_arcs(gold: Sentence, reference: Sentence) -> Sentence:
    """The gold frames, each with the arcs that leave its target in the reference's graph."""
    arcs = reference.graph.arcs if reference.graph else ()
    frames = (
        replace(frame, latent_arcs=tuple(arc for arc in arcs if arc.head == frame.target[0]))
        for frame in gold.frames or ()
    )
    return gold.with_annotation(FRAMES, tuple(frames))


def landing_cells(*columns: Sequence[Sentence]) -> str:
    rows = np.array(
        [row for of_sentence in map(landings, *columns) for row in of_sentence]
    ).reshape(-1, 3)
    entered, on_head, chance = rows.sum(axis=0)
    shares = entered / max(len(rows), 1), on_head / max(entered, 1), chance / max(entered, 1)
    return " | ".join([str(len(rows)), *(f"{share:.0%}" for share in shares)])


def parsing_cells(model: Any, gold: Sequence[Sentence], reference: Sequence[Sentence]) -> str:
    """The model's frame F1, and where its latent arcs land."""
    found = parsed(model, gold, "frames")
    scorer = model.tasks["frames"].new_metric()
    for pair in zip(gold, found, strict=True):
        scorer.add(*pair)
    return f"{100 * scorer.results()['f1']:.2f} | {landing_cells(gold, found, reference)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", help="FrameNet sentences, as in fndata-1.7#dev")
    parser.add_argument("archives", nargs="+", help="models with cross-task parts")
    args = parser.parse_args()
    logging.disable(logging.INFO)
    documents = read_documents(Source.parse(args.data), "framenet")
    gold = [
        sentence for document in documents for sentence in document.sentences if sentence.frames
    ]
    reference = parsed(load_archive("english").model.eval(), gold, "dm", "trees")

    print("| | frame F1 | arguments | entered by an arc | of those, at the head | by chance |")
    print("|---" * 6 + "|")
    ideal = list(map(with_arcs, gold, reference))
    print(f"| gold frames, the English model's arcs | | {landing_cells(gold, ideal, reference)} |")
    thresholds, sizes_by_archive = [], {}
    for archive in args.archives:
        model = load_archive(archive).model.eval()
        parts = model.frames.cross_task
        thresholds.append(parts.threshold)
        print(f"| {archive} | {parsing_cells(model, gold, reference)} |")
        parts.threshold = NO_PARTS
        print(f"| the same, without its parts | {parsing_cells(model, gold, reference)} |")
        parts.threshold = 0
        sizes_by_archive[archive] = magnitudes(model, gold)

    # A model without the penalty may have no threshold, so all are counted against the highest.
    threshold = max(thresholds)
    for archive, sizes in sizes_by_archive.items():
        print(
            f"\n{archive}: of {len(sizes):,} scores, {np.mean(sizes >= threshold):.3%} reach "
            f"{threshold}. The median size is {np.median(sizes):.2g}, and the largest "
            f"{sizes.max():.2g}."
        )


if __name__ == "__main__":
    main()

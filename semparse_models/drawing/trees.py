"""A phrase-structure tree as nested boxes. A phrase that is too wide wraps between its children."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache

from markupsafe import Markup

from semparse_models.drawing import explanations, labels
from semparse_models.drawing.markup import tag
from semparse_models.structures import Tree

#: Deeper phrases are not indented, so that some width is left for their words.
_DEEPEST_INDENTED = 30
_CLOSED_BOX = Markup("</div>")


@lru_cache(maxsize=1024)
def _opened_box(chain: str, is_deep: bool) -> Markup:
    """Phrases over the very same words share a box, which is at least as wide as their label."""
    names = chain.split()
    text = " › ".join(names)
    meaning = " › ".join(labels.of_tree_node(name) or name for name in names)
    label = tag("b", "", text, title=meaning)
    classes = "phrase deep" if is_deep else "phrase"
    return Markup('<div class="{}" style="--letters:{}">').format(classes, len(text)) + label


@lru_cache(maxsize=1024)
def _part_of_speech(name: str) -> Markup:
    return tag("small", "", name, title=labels.of_tree_node(name))


def draw(tree: Tree, words: Sequence[str]) -> Markup:
    """The diagram and its legend."""
    tree = tree.stripped()
    chains = tree.chains()
    chains_starting_at = defaultdict(list)
    for (start, _), chain in chains.items():
        chains_starting_at[start].append(chain)
    phrases_ending_at = Counter(end for _, end in chains)

    # The boxes are opened and closed in one pass, so that no depth needs recursion.
    parts: list[Markup] = []
    depth = 0
    for token, (part_of_speech, word) in enumerate(zip(tree.tags, words, strict=True)):
        for chain in chains_starting_at[token]:
            depth += 1
            parts.append(_opened_box(chain, is_deep=depth > _DEEPEST_INDENTED))
        parts.append(tag("span", "word", _part_of_speech(part_of_speech), word))
        parts += [_CLOSED_BOX] * phrases_ending_at[token + 1]
        depth -= phrases_ending_at[token + 1]
    diagram = tag("div", "tree", *parts, role="group", aria_label="The phrase-structure tree")

    phrase_names = sorted({name for chain in chains.values() for name in chain.split()})
    used = [*phrase_names, *sorted(set(tree.tags))]
    meanings = {name: labels.of_tree_node(name) for name in used}
    return diagram + explanations.legend(meanings, "brief")

"""Moves an EDS graph, whose nodes are predicates, onto the tokens of its sentence."""

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter

from delphin.eds import EDS, Node

from semparse_experiments.corpora.erg import predicates
from semparse_experiments.corpora.erg.senses import Synopses, lemma_and_sense
from semparse_experiments.corpora.erg.tokens import Token, UnusableItemError
from semparse_models.structures import Arc, Graph, Sentence

_NEGATIONS = ("not", "n't", "n’t")


def _covered(tokens: list[Token], start: int, end: int) -> list[int]:
    """The tokens that overlap a character span, without punctuation unless that is all."""
    covered = [i for i, token in enumerate(tokens) if start < token.end and token.start < end]
    return [i for i in covered if not tokens[i].is_punctuation] or covered


def _own_tokens(node: Node, tokens: list[Token], entries: list[list[int]]) -> list[int]:
    """The tokens that spell a lexical node. There are none if a construction introduced it."""
    own = _covered(tokens, node.cfrom, node.cto)
    if len(own) > 1 and own not in entries:  # The span is a whole phrase's.
        if not predicates.is_surface(node) and node.carg is None:
            return []
        own = next((entry for entry in entries if entry[:1] == own[:1]), own[:1])
    if len(own) == 2 and tokens[own[1]].word.lower() in _NEGATIONS:  # `can't` is one entry.
        return [own[1] if node.predicate == "neg" else own[0]]
    return own


class _Projection:
    def __init__(self, eds: EDS, tokens: list[Token], entry_spans: list[tuple[int, int]]) -> None:
        self.nodes: dict[str, Node] = {node.id: node for node in eds.nodes}
        entries = [_covered(tokens, *span) for span in entry_spans]
        #: The tokens of each node that is on a word. Its arcs go to and from the last of them.
        self.spellings = {
            node.id: own
            for node in eds.nodes
            if predicates.is_lexical(node) and (own := _own_tokens(node, tokens, entries))
        }
        self.lexical_nodes = [node for node in eds.nodes if node.id in self.spellings]

    def token_of(self, node_id: str | None) -> int | None:
        """The node's own token, or else the token of the argument that stands in for it."""
        visited = set()
        while node_id in self.nodes and node_id not in visited:
            if node_id in self.spellings:
                return self.spellings[node_id][-1]
            visited.add(node_id)
            node_id = predicates.stand_in(self.nodes[node_id])
        return None

    def _candidate_arcs(self) -> Iterator[tuple[int | None, int | None, str]]:
        """Heads, dependents and labels, with those first that win if two join the same tokens."""
        expressions = {own[-1]: own[:-1] for own in self.spellings.values() if len(own) > 1}
        for last, others in expressions.items():
            yield from ((last, other, "mwe") for other in others)
        for node in self.nodes.values():
            if link := predicates.link(node):
                head, dependent = node.edges[link.head_role], node.edges[link.dependent_role]
                yield self.token_of(head), self.token_of(dependent), link.label
                if node.predicate in predicates.ARITHMETIC:  # The whole number counts a noun.
                    yield self.token_of(node.id), self.token_of(node.edges.get("ARG1")), "ARG1"
        for node in self.lexical_nodes:
            for role, argument in node.edges.items():
                yield self.token_of(node.id), self.token_of(argument), predicates.label(node, role)

    def arcs(self) -> tuple[Arc, ...]:
        arcs: dict[tuple[int, int], Arc] = {}
        for head, dependent, label in self._candidate_arcs():
            if head is not None and dependent is not None and head != dependent:
                arcs.setdefault((head, dependent), Arc(head, dependent, label))
        return tuple(sorted(arcs.values()))

    def tops(self, top: str | None) -> tuple[int, ...]:
        """In DM, a conjunction that opens the sentence is the top, and not the clause after it."""
        for node in self.lexical_nodes:
            if predicates.conjunction(node) and node.edges == {"ARG2": top}:
                top = node.id
        token = self.token_of(top)
        return () if token is None else (token,)

    def main_nodes(self) -> dict[int, Node]:
        """The node that gives a token its sense: a surface one if possible, and then the last."""
        ranked = sorted(self.lexical_nodes, key=lambda n: (predicates.is_surface(n), n.cfrom))
        return {self.spellings[node.id][-1]: node for node in ranked}


def _check(arcs: tuple[Arc, ...]) -> None:
    if not arcs:
        raise UnusableItemError("no arcs")
    order: TopologicalSorter[int] = TopologicalSorter()
    for arc in arcs:
        order.add(arc.dependent, arc.head)
    try:
        order.prepare()
    except CycleError:  # The official corpus leaves these out too.
        raise UnusableItemError("a cycle") from None


def project(
    eds: EDS, tokens: list[Token], entry_spans: list[tuple[int, int]], synopses: Synopses
) -> Sentence:
    """The sentence with its DM graph, lemmas, tags and senses."""
    projection = _Projection(eds, tokens, entry_spans)
    arcs = projection.arcs()
    _check(arcs)
    lemmas = [None if token.is_punctuation else token.word.lower() for token in tokens]
    senses: list[str | None] = [None] * len(tokens)
    for index, node in projection.main_nodes().items():
        lemmas[index], senses[index] = lemma_and_sense(node, tokens[index].word, synopses)
    return Sentence.from_words(
        (token.word for token in tokens),
        lemmas=tuple(lemmas),
        tags=tuple(token.tag for token in tokens),
        senses=tuple(senses),
        graph=Graph(arcs, projection.tops(eds.top)),
    )

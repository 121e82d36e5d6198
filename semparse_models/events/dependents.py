"""What a dependency tree says of an argument: its head words, and what belongs to them."""

from semparse_models.structures.dependencies import DependencyTree

#: The relations of words that introduce a phrase or stand beside it.
_FUNCTION_WORDS = ("case", "mark", "cc", "punct", "det", "aux", "cop", "advmod", "discourse")


class Dependents:
    def __init__(self, tree: DependencyTree) -> None:
        self._tree = tree
        self._relations = [relation.partition(":")[0] for relation in tree.relations]
        self._dependents: list[list[int]] = [[] for _ in tree.heads]
        for head, dependent, _ in tree.arcs:
            self._dependents[head].append(dependent)

    def under(self, head: int, relation: str, span: range) -> list[int]:
        """Its dependents in the span that have this relation, or a subtype of it."""
        dependents = self._dependents[head]
        return [each for each in dependents if self._relations[each] == relation and each in span]

    def _size(self, head: int, span: range) -> int:
        """How many words it governs without leaving the span, counting itself."""
        governed = [head]
        for token in governed:
            governed += (each for each in self._dependents[token] if each in span)
        return len(governed)

    def top(self, span: range) -> int:
        """The word of substance that depends on nothing in the span, and governs most of it."""
        tops = [token for token in span if self._tree.heads[token] not in span]
        of_substance = [token for token in tops if self._relations[token] not in _FUNCTION_WORDS]
        return max(of_substance or tops, key=lambda token: self._size(token, span))

    def conjuncts(self, head: int, span: range) -> list[int]:
        """A clause counts by its first verb alone."""
        is_clause = self._tree.upos[head] in ("VERB", "AUX", "ADJ") or self.under(head, "cop", span)
        return [head, *([] if is_clause else self.under(head, "conj", span))]

    def modified_by_clause_of(self, pronoun: int) -> int | None:
        """The noun that a relative pronoun stands for, which its clause follows."""
        verb = self._tree.heads[pronoun]
        if verb is None or self._tree.upos[pronoun] != "PRON":
            return None
        is_first = all(
            each >= pronoun or self._relations[each] in ("punct", "cc")
            for each in self._dependents[verb]
        )
        is_relative = self._tree.relations[verb] == "acl:relcl" and is_first
        return self._tree.heads[verb] if is_relative else None

    def whole(self, head: int, span: range) -> range:
        """The word, with the rest of a name or of a sum of money."""
        upos, start, end = self._tree.upos, head, head + 1
        if upos[head] == "SYM":
            while end in span and upos[end] == "NUM":
                end += 1
        elif upos[head] == "PROPN":
            while start - 1 in span and upos[start - 1] == "PROPN":
                start -= 1
            while end in span and upos[end] == "PROPN":
                end += 1
        return range(start, end)

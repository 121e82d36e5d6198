"""DM-style graphs from the gold treebanks of the English Resource Grammar (ERG).

The treebanks give each sentence's meaning in Minimal Recursion Semantics (MRS). PyDelphin reduces
that to an Elementary Dependency Structure (EDS), a graph of predicates with character spans, and
`projection` moves that graph onto the tokens. This approximates the conversion that made the
official DM corpus from an older release of the grammar.
"""

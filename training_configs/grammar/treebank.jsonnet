// The PCFG read off a treebank. Each phrase's symbol names its parent, and a sibling of each piece.
(import 'split_merge.jsonnet') { trainer+: { cycles: 0, parents: 1, siblings: 1 } }

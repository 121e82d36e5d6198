// The PCFG read off a treebank. Each symbol records its parent, and a binarised symbol one sibling.
(import 'split_merge.jsonnet') { trainer+: { cycles: 0, parents: 1, siblings: 1 } }

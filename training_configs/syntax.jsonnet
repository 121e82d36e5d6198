// A dependency parser from a treebank in CoNLL-U. See docs/syntax-and-names.md.
(import 'lib/minilm.libsonnet')(
  name='syntax',
  task={ type: 'dependencies', hidden_dim: 256 },
  train=std.extVar('SYNTAX_TRAIN'),
  dev=std.extVar('SYNTAX_DEV'),
  epochs=3,
  learning_rate=4e-4,
)

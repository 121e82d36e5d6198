// A finder of names from a corpus with BIO tags. See docs/syntax-and-names.md.
(import 'lib/minilm.libsonnet')(
  name='entities',
  task={ type: 'spans', hidden_dim: 128 },
  train=std.extVar('ENTITIES_TRAIN'),
  dev=std.extVar('ENTITIES_DEV'),
  epochs=4,
  learning_rate=2e-4,
) {
  // Early releases of Universal NER mark other names as OTH, in their training sets alone.
  dataset_reader+: { readers+: { entities+: { labels: { OTH: null } } } },
}

// A finder of names from a corpus with BIO tags. See docs/syntax-and-names.md.
(import 'lib/minilm.libsonnet')(
  name='entities',
  task={ type: 'spans', hidden_dim: 128 },
  train=std.extVar('ENTITIES_TRAIN'),
  dev=std.extVar('ENTITIES_DEV'),
  epochs=4,
  learning_rate=1e-4,
) {
  // Early releases of Universal NER mark other names as OTH, in their training sets alone.
  dataset_reader+: { readers+: { entities+: { labels: { OTH: null } } } },
  // Names are few and their labels noisy, so the model needs dropout and wide margins.
  model+: {
    encoder+: { settings+: { hidden_dropout_prob: 0.1 } },
    loss+: { false_positive_cost: 2, false_negative_cost: 4 },
  },
}

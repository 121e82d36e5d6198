// EM on unannotated text, with a tokenized sentence on each line. It starts from a random grammar,
// or from the archive that `model.tree_decoder.grammar` names.
(import '../lib/grammar.libsonnet')(null, null) {
  train_data_path: { sentences: std.extVar('SENTENCES') },
  data_loader+: { unannotated: true },
  trainer: { type: 'inside_outside', steps: 10, prior: 0 },
}

// A latent grammar, by four cycles of splitting, merging and smoothing.
(import '../lib/grammar.libsonnet')(std.extVar('TREEBANK_TRAIN'), std.extVar('TREEBANK_DEV')) {
  trainer+: { cycles: 4, grammars: 1 },
}

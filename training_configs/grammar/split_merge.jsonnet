// A latent grammar, by four cycles of splitting, merging and smoothing.
(import '../lib/grammar.libsonnet')(std.extVar('TREEBANK_TRAIN'), std.extVar('TREEBANK_DEV')) {
  // These are half of the Berkeley Parser's steps of EM. On CRAFT they give as good a grammar.
  trainer+: { cycles: 4, grammars: 1, split_steps: 25, merge_steps: 10, smooth_steps: 5 },
}

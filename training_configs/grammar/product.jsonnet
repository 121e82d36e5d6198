// The most accurate: a product of latent grammars from several seeds.
(import 'split_merge.jsonnet') {
  trainer+: { cycles: 5, grammars: 4, split_steps: 24, merge_steps: 10, smooth_steps: 4 },
}

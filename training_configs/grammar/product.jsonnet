// The most accurate: a product of latent grammars from several seeds.
(import 'split_merge.jsonnet') { trainer+: { cycles: 5, grammars: 4 } }

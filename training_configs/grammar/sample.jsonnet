// A latent grammar of the embedded sample's trees.
local trees = std.thisFile[:std.length(std.thisFile) - std.length('sample.jsonnet')] + '../sample/trees/';

(import '../lib/grammar.libsonnet')(trees + 'train.mrg', trees + 'dev.mrg') { trainer+: { cycles: 2 } }

// Mentions, entities and speakers, on the embedded sample. It needs no download.
local experiment = import 'lib/experiment.libsonnet';
local sample = std.thisFile[:std.length(std.thisFile) - std.length('_coreference.jsonnet')];

experiment(
  train={ stories: sample + '/coreference/train.txt' },
  dev={ stories: sample + '/coreference/dev.txt' },
) {
  vocabulary+: { word_features: true },
  data_loader+: { passage_words: 40 },
  model+: {
    encoder: { type: 'lstm', word_dim: 32, lemma_dim: 16, tag_dim: 16, hidden_dim: 32, num_layers: 1 },
    dropout: 0.1,
    tasks: { coreference: { type: 'coreference', token_dim: 32, hidden_dim: 32, dropout: 0 } },
    loss+: { type: 'marginal' },
  },
  trainer+: {
    num_epochs: 25,
    optimizer: { type: 'adam', lr: 0.01, parameter_groups: [[[''], { fused: true }]] },
  },
}

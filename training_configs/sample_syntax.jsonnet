// Dependencies and names, on the embedded sample. It needs no download.
local experiment = import 'lib/experiment.libsonnet';
local sample = std.thisFile[:std.length(std.thisFile) - std.length('_syntax.jsonnet')];

experiment(
  train={ syntax: sample + '/syntax/train.conllu', entities: sample + '/entities/train.iob2' },
  dev={ syntax: sample + '/syntax/dev.conllu', entities: sample + '/entities/dev.iob2' },
) {
  dataset_reader+: {
    readers+: { entities+: { labels: { PER: 'person', ORG: 'organization', LOC: 'place' } } },
  },
  vocabulary+: { word_features: true },
  data_loader+: { batch_size: 4 },
  model+: {
    encoder: { type: 'lstm', word_dim: 32, lemma_dim: 16, tag_dim: 16, hidden_dim: 32, num_layers: 1 },
    dropout: 0.1,
    tasks: {
      syntax: { type: 'dependencies', hidden_dim: 32 },
      entities: { type: 'spans', hidden_dim: 32 },
    },
    loss+: { type: 'marginal' },
  },
  trainer+: {
    num_epochs: 15,
    // Six sentences soon reach a perfect score, so the loss picks the best epoch.
    validation_metric: '-loss',
    optimizer: { type: 'adam', lr: 0.01, parameter_groups: [[[''], { fused: true }]] },
  },
}

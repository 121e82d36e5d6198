// All the tasks, with cross-task parts, on the embedded sample. It needs no download.
local experiment = import 'lib/experiment.libsonnet';
local sample = std.thisFile[:std.length(std.thisFile) - std.length('.jsonnet')];

experiment(
  train={
    frames: sample + '/framenet#train',
    exemplars: sample + '/framenet#exemplars',
    dm: sample + '/dm/train.sdp',
    trees: sample + '/trees/train.mrg',
    propbank: sample + '/propbank/train.gold_conll',
    factuality: sample + '/propbank/train.factuality.jsonl',
  },
  dev={
    frames: sample + '/framenet#dev',
    dm: sample + '/dm/dev.sdp',
    trees: sample + '/trees/dev.mrg',
    propbank: sample + '/propbank/dev.gold_conll',
    factuality: sample + '/propbank/dev.factuality.jsonl',
  },
) {
  dataset_reader+: { readers+: { propbank+: { trees: false } } },
  vocabulary+: { word_features: true },
  data_loader+: { batch_size: 4, held_out+: { framenet+: [sample + '/framenet#test'] } },
  model+: {
    encoder: { type: 'lstm', word_dim: 32, lemma_dim: 16, tag_dim: 16, hidden_dim: 32, num_layers: 1 },
    dropout: 0.1,
    frames: { hidden_dim: 32, rank: 32, cross_task: true, interactions: true, targets: { hidden_dim: 16 } },
    dm: { hidden_dim: 32, interactions: true },
    trees: { hidden_dim: 32, interactions: true },
    tasks: {
      propbank: { type: 'propbank', frame_files: sample + '/propbank/frames', hidden_dim: 32, rank: 32 },
    },
    sieve: { hidden_dim: 32, rank: 16, threshold: 0.0001 },
    loss+: { local_weight: 1 },
  },
  trainer+: {
    num_epochs: 20,
    // Six sentences soon reach a perfect score, so the loss picks the best epoch.
    validation_metric: '-loss',
    optimizer: { type: 'adam', lr: 0.005, parameter_groups: [[[''], { fused: true }]] },
  },
}

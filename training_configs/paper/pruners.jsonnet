// The paper's pruners: small unlabelled models of argument spans and of arcs (its Table 7).
// Give the trained archive to another config as `model.pruner.archive`.
(import '../lib/paper.libsonnet')(['frames', 'dm']) {
  vocabulary: { type: 'joint', word_features: true },
  train_data_path+: { exemplars:: null },
  data_loader+: { batch_size: null, count_targets:: null, batch_words: 500, shares: { frames: 2 } },
  model: {
    type: 'joint_parser',
    encoder: { type: 'lstm', word_dim: 32, lemma_dim: 16, tag_dim: 16, hidden_dim: 64, num_layers: 1 },
    pruner: { hidden_dim: 32, interactions: true },
    dropout: 0.1,
  },
  trainer+: {
    num_epochs: 3,
    validation_metric: '-loss',
    optimizer: { type: 'adam', lr: 0.005, parameter_groups: [[[''], { fused: true }]] },
    learning_rate_scheduler: { type: 'linear_with_warmup', warmup_steps: 100 },
    moving_average:: null,
  },
}

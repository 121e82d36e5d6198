// All three tasks, with cross-task parts, on a small pretrained transformer.
local experiment = import 'lib/experiment.libsonnet';
local framenet = std.extVar('FRAMENET_DIR');

experiment(
  train={
    frames: framenet + '#train',
    exemplars: framenet + '#exemplars',
    dm: std.extVar('SDP_TRAIN'),
    trees: std.extVar('TREEBANK_TRAIN'),
  },
  dev={ frames: framenet + '#dev', dm: std.extVar('SDP_DEV'), trees: std.extVar('TREEBANK_DEV') },
) {
  data_loader+: {
    batch_words: 300,
    shares: { frames: 1.75, exemplars: 0.01, dm: 0.28, trees: 0.17 },
    held_out+: { framenet+: [framenet + '#test'] },
  },
  model+: {
    encoder: {
      type: 'transformer',
      model_name: 'sentence-transformers/all-MiniLM-L6-v2',
      // On a CPU, drawing dropout masks takes a fifth of the encoder's time.
      settings: { attention_probs_dropout_prob: 0, hidden_dropout_prob: 0 },
      train_embeddings: false,
      bfloat16: true,
    },
    dropout: 0.15,
    frames: {
      hidden_dim: 128,
      rank: 128,
      max_span_width: 20,
      cross_task: true,
      interactions: true,
      // The full text leaves many real targets unmarked, and phrasal verbs most of all.
      targets: { hidden_dim: 64, threshold: 0.25, particle_bonus: 4 },
    },
    dm: { hidden_dim: 128, interactions: true },
    trees: { hidden_dim: 192, interactions: true },
    sieve: { threshold: 0.002 },
    loss+: { local_weight: 1 },
  },
  trainer+: {
    num_epochs: 3,
    optimizer: {
      type: 'adamw',
      lr: 2e-3,
      weight_decay: 0,
      parameter_groups: [
        [['^encoder'], { lr: 3e-4, weight_decay: 0.01, fused: true }],
        [['^(frames|dm|trees|sieve)'], { fused: true }],
      ],
    },
    learning_rate_scheduler: { type: 'linear_with_warmup', warmup_steps: 200 },
  },
}

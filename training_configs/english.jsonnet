// The English model: all the tasks, with cross-task parts, on a small pretrained transformer.
// docs/model-card.md says how the shipped models were trained from the configs that extend this one.
local experiment = import 'lib/experiment.libsonnet';
local framenet = std.extVar('FRAMENET_DIR');

experiment(
  train={
    frames: framenet + '#train',
    exemplars: framenet + '#exemplars',
    dm: std.extVar('SDP_TRAIN'),
    trees: std.extVar('TREEBANK_TRAIN'),
    propbank: std.extVar('PROPBANK_TRAIN'),
    factuality: std.extVar('FACTUALITY_TRAIN'),
  },
  dev={
    frames: framenet + '#dev',
    dm: std.extVar('SDP_DEV'),
    trees: std.extVar('TREEBANK_DEV'),
    propbank: std.extVar('PROPBANK_DEV'),
    factuality: std.extVar('FACTUALITY_DEV'),
  },
) {
  dataset_reader+: { readers+: { exemplars+: { per_unit: 30, margin: 4 } } },
  // One long epoch, in which the exemplars come first and the full text last.
  data_loader+: {
    batch_words: 400,
    shares: { frames: 7, exemplars: 1, dm: 4, trees: 2, propbank: 4, factuality: 3 },
    periods: { frames: [0.15, 1], exemplars: [0, 0.85] },
    substitutions: { exemplars: 0.2 },
    held_out+: {
      framenet+: [framenet + '#test'],
      // DM's test sets lie beside its development set, or in the LDC's folder `test`.
      local steps = std.split(std.extVar('SDP_DEV'), '/'),
      local beside_dev(name) = std.join('/', steps[:std.length(steps) - 1] + [name]),
      sdp+: [beside_dev('test*.sdp'), beside_dev('test/en.*.dm.sdp')],
      // The Penn Treebank's development section is 22, and its test section 23.
      local trees = std.extVar('TREEBANK_DEV'),
      treebank+: if std.endsWith(trees, '#22') then [trees[:std.length(trees) - 2] + '23'] else [],
    },
  },
  model+: {
    encoder: {
      type: 'transformer',
      model_name: 'sentence-transformers/all-MiniLM-L6-v2',
      // No dropout in the encoder: on a CPU, drawing its masks takes a fifth of the encoder's time.
      // These are BERT's names, which stand for any other model's too.
      settings: { attention_probs_dropout_prob: 0, hidden_dropout_prob: 0 },
      train_embeddings: false,
      bfloat16: true,
      shapes: true,
    },
    dropout: 0.15,
    frames: {
      hidden_dim: 192,
      rank: 128,
      max_span_width: 30,
      description_weight: 0.3,
      cross_task: true,
      interactions: true,
      // The full text leaves many real targets unmarked, and phrasal verbs most of all.
      targets: { hidden_dim: 64, threshold: 0.25, particle_bonus: 4 },
      prototypes: {},
    },
    dm: { hidden_dim: 192, interactions: true },
    trees: { hidden_dim: 256, interactions: true },
    tasks: {
      propbank: {
        type: 'propbank',
        frame_files: std.extVar('PROPBANK_FRAMES'),
        hidden_dim: 192,
        rank: 128,
        factuality_weight: 2,
      },
    },
    sieve: { threshold: 0.002, in_training: true },
    loss+: { type: 'marginal', local_weight: 1 },
  },
  trainer+: {
    num_epochs: 1,
    checkpointer+: { save_every_num_batches: 200 },
    optimizer: {
      type: 'adamw',
      lr: 1.5e-3,
      weight_decay: 0,
      parameter_groups: [
        [['^encoder.transformer'], { lr: 3e-4, weight_decay: 0.01, fused: true }],
        [['^(encoder.shapes|frames|dm|trees|propbank|sieve)'], { fused: true }],
      ],
    },
    learning_rate_scheduler: { type: 'linear_with_warmup', warmup_steps: 200 },
  },
}

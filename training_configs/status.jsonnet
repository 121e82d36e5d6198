// Whether events happened, learned on the shipped model's encoder. See docs/status.md.
// `allennlp corpora get status` writes STATUS_DIR.
local experiment = import 'lib/experiment.libsonnet';
local corpus = std.extVar('STATUS_DIR');

experiment(train={ status: corpus + '/train' }, dev={ status: corpus + '/dev' }) {
  data_loader+: { batch_words: 400, held_out+: { status+: [corpus + '/test'] } },
  model+: {
    encoder: (import 'english.jsonnet').model.encoder,
    start_from: 'english',
    dropout: 0.15,
    tasks: { status: { type: 'status' } },
  },
  trainer+: {
    num_epochs: 5,
    optimizer: {
      type: 'adamw',
      lr: 1.5e-3,
      weight_decay: 0,
      parameter_groups: [
        [['^encoder.transformer'], { lr: 2e-4, weight_decay: 0.01, fused: true }],
        [['^(encoder.shapes|status)'], { fused: true }],
      ],
    },
    learning_rate_scheduler: { type: 'linear_with_warmup', warmup_steps: 100 },
  },
}

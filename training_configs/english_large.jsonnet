// The English model on a larger encoder, which learns by adapters, and with every exemplar whole.
// It has not been trained to its end, so its settings are a starting point.
// On a GPU, give --overrides '{"trainer.cuda_device": 0}'.
(import 'english.jsonnet') {
  dataset_reader+: { readers+: { exemplars: { type: 'framenet' } } },
  data_loader+: {
    shares: { frames: 2, exemplars: 0.375, dm: 1, trees: 0.5, propbank: 1.5, factuality: 0.5 },
  },
  // The encoder is cased, and so needs no vectors for capitals.
  model+: {
    encoder+: { model_name: 'FacebookAI/roberta-base', shapes: false, adapters: { rank: 32, int8: true } },
  },
  trainer+: {
    num_epochs: 4,
    // The best epoch has the highest sum of these. By frames alone, it could be early for the other tasks.
    validation_metric: ['+frames_f1', '+dm_f1', '+trees_f1', '+propbank_f1'],
    optimizer+: {
      parameter_groups: [
        [['^encoder'], { lr: 5e-4, fused: true }],
        [['^(frames|dm|trees|propbank|sieve)'], { fused: true }],
      ],
    },
    learning_rate_scheduler+: { warmup_steps: 500 },
  },
}

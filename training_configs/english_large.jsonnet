// The English model on a larger encoder that is fine-tuned with adapters. It uses every exemplar, uncropped.
// docs/model-card.md says how the shipped `english-large` was trained from this config.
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
    // The best epoch has the highest sum of the tasks' F1, since frames may peak before the others.
    validation_metric: [
      '+%s_f1' % task
      for task in ['frames', 'dm', 'trees', 'propbank']
      if task in $.validation_data_path
    ],
    optimizer+: {
      parameter_groups: [
        [['^encoder'], { lr: 5e-4, fused: true }],
        [['^(frames|dm|trees|propbank|sieve)'], { fused: true }],
      ],
    },
    learning_rate_scheduler+: { warmup_steps: 500 },
  },
}

// The English model for a GPU: a larger encoder, every exemplar whole, and more passes.
// Name the GPU with --overrides '{"trainer.cuda_device": 0}'.
// It has not been trained in full, so its settings are a starting point.
(import 'english.jsonnet') {
  dataset_reader+: { readers+: { exemplars: { type: 'framenet' } } },
  data_loader+: {
    batch_words: 1500,
    shares: { frames: 2, exemplars: 0.25, dm: 1, trees: 1, propbank: 1, factuality: 0.5 },
    periods: { exemplars: [0, 0.85] },
  },
  model+: {
    encoder: { type: 'transformer', model_name: 'FacebookAI/roberta-base', bfloat16: true },
    frames+: { hidden_dim: 384, rank: 256 },
    dm+: { hidden_dim: 384 },
    trees+: { hidden_dim: 384 },
    tasks+: { propbank+: { hidden_dim: 384, rank: 256 } },
  },
  trainer+: {
    num_epochs: 12,
    optimizer+: {
      lr: 1e-3,
      parameter_groups: [[['^encoder'], { lr: 4e-5, weight_decay: 0.01 }]],
    },
    learning_rate_scheduler+: { warmup_steps: 1000 },
  },
}

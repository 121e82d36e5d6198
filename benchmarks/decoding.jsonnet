// A short run of a smaller English model, for decoding.py: frames and DM, with a frozen pruner.
// PRUNERS is the archive of paper/pruners.jsonnet, and PENALTY the weight of the ℓ1 penalty.
local penalty = std.parseJson(std.extVar('PENALTY'));
local frames_and_dm(paths) = { frames: paths.frames, dm: paths.dm };

(import '../training_configs/english.jsonnet') {
  train_data_path: frames_and_dm(super.train_data_path),
  validation_data_path: frames_and_dm(super.validation_data_path),
  data_loader+: { batch_words: 300, shares: { frames: 2, dm: 0.2 }, periods: {} },
  model+: {
    encoder+: { shapes: false },
    frames+: {
      hidden_dim: 128,
      max_span_width: 20,
      description_weight: 0,
      prototypes:: null,
      cross_penalty: penalty,
      cross_threshold: if penalty > 0 then 0.01 else 0,
    },
    dm+: { hidden_dim: 128 },
    trees:: null,
    tasks:: null,
    loss+: { type: 'latent_hinge' },
    pruner: { archive: std.extVar('PRUNERS') },
  },
  trainer+: { optimizer+: { lr: 2e-3 }, learning_rate_scheduler+: { warmup_steps: 80 } },
}

// A short run of the English model, for decoding.py: frames and DM, with a frozen pruner.
// PRUNERS is the archive of paper/pruners.jsonnet, and PENALTY the weight of the ℓ1 penalty.
local penalty = std.parseJson(std.extVar('PENALTY'));

(import '../training_configs/english.jsonnet') {
  train_data_path+: { exemplars:: null, trees:: null },
  validation_data_path+: { trees:: null },
  data_loader+: { shares: { frames: 2, dm: 0.2 } },
  model+: {
    frames+: { cross_penalty: penalty, cross_threshold: if penalty > 0 then 0.01 else 0 },
    trees:: null,
    pruner: { archive: std.extVar('PRUNERS') },
  },
  trainer+: { num_epochs: 1, learning_rate_scheduler+: { warmup_steps: 80 } },
}

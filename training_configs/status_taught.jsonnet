// The small model of status.jsonnet, which also learns from the large one's answers on more text.
// docs/status.md has the command that writes TAUGHT_STATUS.
(import 'status.jsonnet') {
  dataset_reader+: { readers+: { taught: { type: 'jsonl' } } },
  train_data_path+: { taught: std.extVar('TAUGHT_STATUS') },
  data_loader+: { shares: { taught: 0.7 } },
  trainer+: { num_epochs: 4 },
}

// The shipped `english`, a student of the large model. It starts from the archive ENGLISH_BASE.
// TAUGHT_DIR has the corpora, with their gold annotations and the teacher's from `allennlp teach`.
// docs/teaching.md has the commands that make them.
local taught_corpora = ['full_text', 'exemplars', 'dm', 'web', 'gum'];

(import 'english.jsonnet') {
  dataset_reader+: { readers+: { ['taught_' + name]: { type: 'jsonl' } for name in taught_corpora } },
  // The taught copies replace DM's and PropBank's corpora. The original exemplars are kept too,
  // because only a sentence with one target can have its target swapped.
  train_data_path+: { dm:: null, propbank:: null } + {
    ['taught_' + name]: '%s/%s.jsonl' % [std.extVar('TAUGHT_DIR'), name]
    for name in taught_corpora
  },
  data_loader+: {
    shares: {
      frames: 4,
      exemplars: 0.7,
      trees: 0.6,
      factuality: 1.5,
      taught_full_text: 2,
      taught_exemplars: 1,
      taught_dm: 3,
      taught_web: 4,
      taught_gum: 2,
    },
    periods+: { taught_exemplars: [0, 0.9] },
  },
  model+: {
    start_from: std.extVar('ENGLISH_BASE'),
    // A higher weight judges senses better, but adds targets that the full text does not mark.
    frames+: { prototypes+: { evidence_weight: 20 } },
  },
  trainer+: {
    optimizer+: {
      parameter_groups: [
        [['^encoder.transformer'], { lr: 2.5e-4, weight_decay: 0.01, fused: true }],
        [['^(encoder.shapes|frames|dm|trees|propbank|sieve)'], { lr: 1e-3, fused: true }],
      ],
    },
  },
}

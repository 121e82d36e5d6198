// `english`, as `make models` trains it: every task, from MiniLM's public weights. TAUGHT_DIR has
// the corpus `lessons`, with the annotations that `english-large` added to it.
local taught(name) = '%s/%s' % [std.extVar('TAUGHT_DIR'), name];

(import '../english.jsonnet') + (import '../lib/shipped.libsonnet') + {
  dataset_reader+: {
    readers+: {
      text: { type: 'jsonl', documents: true },
      full_text: { type: 'jsonl' },
      taught_exemplars: { type: 'jsonl' },
      taught_dm: { type: 'jsonl' },
      taught_status: { type: 'jsonl' },
      taught_stories: { type: 'jsonl', documents: true },
    },
  },
  // The taught copies keep their gold annotations, and so replace the originals. FrameNet's are kept
  // too: they bring its ontology, and only a sentence with one target can have that target swapped.
  train_data_path+: {
    dm:: null,
    status:: null,
    stories:: null,
    text: taught('text'),
    full_text: taught('full_text'),
    taught_exemplars: taught('exemplars'),
    taught_dm: taught('dm'),
    web: taught('web'),
    gum: taught('gum'),
    taught_status: taught('status'),
    taught_stories: taught('stories'),
  },
  data_loader+: {
    shares: {
      text: 0.5,
      frames: 1.5,
      full_text: 0.75,
      exemplars: 0.375,
      taught_exemplars: 0.25,
      taught_dm: 1.5,
      trees: 0.5,
      web: 2.5,
      propbank_examples: 0.5,
      implied_agents: 1.5,
      taught_status: 1.25,
      gum: 2,
      litbank: 1.5,
      taught_stories: 1.5,
      gap: 0.25,
    },
    periods+: { taught_exemplars: [0, 0.9] },
  },
  // A higher weight judges senses better, but adds targets that the full text does not mark.
  model+: { frames+: { prototypes+: { evidence_weight: 20 } } },
}

// What `events` needs to say who it was, learned on the shipped model's encoder: coreference,
// dependencies, and PropBank with implied agents. docs/documents.md gets the corpora.
local corpora = std.extVar('CORPORA');
local english = import 'english.jsonnet';

(import 'lib/minilm.libsonnet')(
  'coreference',
  { type: 'coreference' },
  train=corpora + '/gum/train.conllu',
  dev=corpora + '/gum/dev.conllu',
  epochs=4,
  learning_rate=3e-4,
) {
  dataset_reader+: { readers+: { propbank+: { trees: false } } },
  train_data_path+: {
    litbank: corpora + '/litbank#train',
    gap: corpora + '/gap/development.tsv',
    stories: corpora + '/stories/train',
    syntax: corpora + '/ewt/train.conllu',
    propbank: corpora + '/ewt/train.gold_conll',
    factuality: corpora + '/ewt/train.factuality.jsonl',
    implied_agents: corpora + '/implied_agents/train',
  },
  validation_data_path+: {
    litbank: corpora + '/litbank#dev',
    stories: corpora + '/stories/dev',
    implied_agents: corpora + '/implied_agents/dev',
  },
  data_loader+: {
    // GAP teaches one link in each passage, which is little for its length.
    shares: { coreference: 1.75, gap: 0.25, syntax: 0.3, propbank: 0.2, factuality: 0.08, implied_agents: 1.2 },
  },
  model+: {
    start_from: 'english',
    tasks+: { syntax: { type: 'dependencies', hidden_dim: 256 }, propbank: english.model.tasks.propbank },
    sieve: english.model.sieve,
    loss+: { local_weight: 1 },
  },
  trainer+: {
    validation_metric: '+coreference_f1',
    optimizer+: {
      lr: 2.5e-3,
      parameter_groups+: [[['^syntax'], { fused: true }], [['^(propbank|sieve)'], { lr: 5e-4, fused: true }]],
    },
  },
}

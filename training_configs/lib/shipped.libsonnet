// What the two shipped models add to english.jsonnet and english_large.jsonnet: the other four
// tasks, their corpora, and a moving average of the weights. `make models` trains both.
local corpora = std.extVar('CORPORA');
local status = std.extVar('STATUS_DIR');

{
  dataset_reader+: {
    readers+: {
      web: { type: 'jsonl' },
      gum: { type: 'jsonl', documents: true },
      propbank_examples: { type: 'jsonl' },
      entities+: { labels: { PER: 'person', ORG: 'organization', LOC: 'place' } },
    },
  },
  train_data_path+: {
    // `web` has the web treebank's roles, ratings, trees, dependencies and names.
    propbank:: null,
    factuality:: null,
    web: corpora + '/joined/web.jsonl',
    gum: corpora + '/joined/gum.jsonl',
    propbank_examples: corpora + '/propbank-examples/train.jsonl',
    implied_agents: corpora + '/implied_agents/train',
    status: status + '/train',
    litbank: corpora + '/litbank#train',
    gap: corpora + '/gap/development.tsv',
    stories: corpora + '/stories/train',
  },
  validation_data_path+: {
    syntax: corpora + '/ewt/dev.conllu',
    entities: corpora + '/ewt/dev.iob2',
    status: status + '/dev',
    coreference: corpora + '/gum/dev.conllu',
    litbank: corpora + '/litbank#dev',
    stories: corpora + '/stories/dev',
  },
  data_loader+: {
    passage_words: 900,
    recasing: 0.05,
    periods+: { propbank_examples: [0, 0.85] },
    held_out+: { status+: [status + '/test'] },
  },
  model+: {
    // These tasks have small losses, beside those of the trees and graphs of the same sentences.
    loss_weights: { entities: 10, status: 5, propbank: 2, coreference: 2 },
    // Cross-task parts slow parsing down, and raise no score.
    frames+: { cross_task: false },
    tasks+: {
      syntax: { type: 'dependencies', hidden_dim: 256 },
      entities: { type: 'spans', hidden_dim: 128 },
      status: { type: 'status' },
      coreference: { type: 'coreference' },
    },
  },
  trainer+: {
    num_epochs: 4,
    validation_metric: ['+syntax_las'] + [
      '+%s_f1' % task
      for task in ['frames', 'dm', 'trees', 'propbank', 'entities', 'status', 'coreference']
    ],
    moving_average: { decay: 0.9995, interval: 10 },
    optimizer+: { parameter_groups+: [[['^(syntax|entities|status|coreference)'], { fused: true }]] },
    learning_rate_scheduler+: { warmup_steps: 500 },
  },
}

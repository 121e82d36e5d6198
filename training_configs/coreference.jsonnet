// Mentions, entities and speakers, learned on the shipped model's encoder. See docs/documents.md.
// `allennlp corpora get gum litbank gap stories` writes the corpora under CORPORA.
local corpora = std.extVar('CORPORA');

(import 'lib/minilm.libsonnet')(
  'coreference',
  { type: 'coreference' },
  train=corpora + '/gum/train.conllu',
  dev=corpora + '/gum/dev.conllu',
  epochs=5,
  learning_rate=2e-4,
) {
  train_data_path+: {
    litbank: corpora + '/litbank#train',
    gap: corpora + '/gap/development.tsv',
    stories: corpora + '/stories/train',
  },
  validation_data_path+: { litbank: corpora + '/litbank#dev', stories: corpora + '/stories/dev' },
  // GAP teaches one link in each passage, which is little for its length.
  data_loader+: { shares: { coreference: 1.5, gap: 0.3 } },
  model+: { start_from: 'english' },
}

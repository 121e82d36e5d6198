// What every grammar's config shares. `dev` is a treebank, or null.
function(train, dev) {
  dataset_reader: {
    type: 'multitask',
    readers: { trees: { type: 'treebank' }, sentences: { type: 'tokens' } },
  },
  train_data_path: { trees: train },
  [if dev != null then 'validation_data_path']: { trees: dev },
  datasets_for_vocab_creation: [],
  vocabulary: { type: 'joint' },
  // Sentences of these files are dropped from the training data. Add your test sets.
  data_loader: { type: 'mixed', held_out: { treebank: std.prune([dev]) } },
  validation_data_loader: { type: 'mixed', batch_words: 50000, shuffle: false },
  model: { type: 'grammar_parser', tree_decoder: { type: 'cky' } },
  trainer: { type: 'split_merge' },
  evaluation: { batch_serializer: { type: 'jsonl' } },
}

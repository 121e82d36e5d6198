// What every experiment on the joint parser shares.
//
// `train` and `dev` map names of corpora to paths. The names are frames, exemplars, dm and trees.
function(train, dev) {
  dataset_reader: {
    type: 'multitask',
    readers: {
      frames: { type: 'framenet' },
      exemplars: { type: 'framenet' },
      dm: { type: 'sdp' },
      trees: { type: 'treebank' },
    },
  },
  train_data_path: train,
  validation_data_path: dev,
  datasets_for_vocab_creation: ['train'],
  vocabulary: { type: 'joint' },
  data_loader: {
    type: 'mixed',
    // Sentences of these files are dropped from every training corpus. Add your test sets.
    held_out: {
      [$.dataset_reader.readers[name].type]: [$.validation_data_path[name]]
      for name in std.objectFields($.validation_data_path)
    },
  },
  validation_data_loader: { type: 'mixed', batch_words: 1000, shuffle: false },
  model: {
    type: 'joint_parser',
    decoder: { type: 'dp' },
    tree_decoder: { type: 'cky' },
    loss: { type: 'latent_hinge', false_positive_cost: 0.4, false_negative_cost: 0.6, local_weight: 0 },
  },
  trainer: {
    // The first of frames, dm and trees that has development data picks the best epoch.
    validation_metric: '+%s_f1' % [
      name
      for name in ['frames', 'dm', 'trees']
      if name in $.validation_data_path
    ][0],
    grad_norm: 1.0,
    checkpointer: { keep_most_recent_by_count: 1 },
    run_confidence_checks: false,
  },
  evaluation: { batch_serializer: { type: 'jsonl' } },
}

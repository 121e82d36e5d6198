// What every experiment on the joint parser shares.
//
// `train` and `dev` map names of corpora to paths. The names are frames, exemplars, dm, trees,
// propbank, implied_agents, factuality, status, syntax, entities, coreference, litbank, gap and
// stories, and any for which the config adds a reader.
function(train, dev) {
  dataset_reader: {
    type: 'multitask',
    readers: {
      frames: { type: 'framenet' },
      exemplars: { type: 'framenet' },
      dm: { type: 'sdp' },
      trees: { type: 'treebank' },
      propbank: { type: 'propbank' },
      implied_agents: { type: 'marked_propbank' },
      factuality: { type: 'factuality' },
      status: { type: 'status' },
      syntax: { type: 'conllu' },
      entities: { type: 'columns' },
      coreference: { type: 'conllu', task: 'coreference' },
      litbank: { type: 'litbank' },
      gap: { type: 'gap' },
      stories: { type: 'stories' },
    },
  },
  train_data_path: train,
  validation_data_path: dev,
  datasets_for_vocab_creation: ['train'],
  vocabulary: { type: 'joint' },
  data_loader: {
    type: 'mixed',
    // Sentences of these files are dropped from every training corpus. Add your test sets.
    local names = std.objectFields($.validation_data_path),
    // The key is the reader's type. Other readers may need their settings, so their key is their name.
    local key(name) =
      local type = $.dataset_reader.readers[name].type;
      local built_in = ['framenet', 'sdp', 'treebank', 'propbank', 'factuality', 'jsonl'];
      if std.member(built_in, type) then type else name,
    held_out: {
      [reader]: [$.validation_data_path[name] for name in names if key(name) == reader]
      for reader in std.set(std.map(key, names))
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
    // The best epoch is picked by the F1 of the first of these tasks that has development data.
    // Otherwise the first other corpus is used. Its task must have the same name, and report an `f1`,
    // or an `las` if it is of the type `dependencies`.
    local corpus = [
      name
      for name in ['frames', 'dm', 'trees', 'propbank'] + std.objectFields($.validation_data_path)
      if name in $.validation_data_path
    ][0],
    local name = if std.member(['litbank', 'stories'], corpus) then 'coreference' else corpus,
    local task = std.get(std.get($.model, 'tasks', {}), name, {}),
    validation_metric: '+%s_%s' % [name, if std.get(task, 'type') == 'dependencies' then 'las' else 'f1'],
    grad_norm: 1.0,
    checkpointer: { keep_most_recent_by_count: 1 },
    run_confidence_checks: false,
  },
  evaluation: { batch_serializer: { type: 'jsonl' } },
}

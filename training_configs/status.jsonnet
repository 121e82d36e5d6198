// Whether events happened, learned on the shipped model's encoder. See docs/status.md.
// `allennlp corpora get status` writes STATUS_DIR.
local corpus = std.extVar('STATUS_DIR');

(import 'lib/minilm.libsonnet')(
  'status',
  { type: 'status' },
  train=corpus + '/train',
  dev=corpus + '/dev',
  epochs=5,
  learning_rate=2e-4,
) {
  data_loader+: { batch_words: 400, held_out+: { status+: [corpus + '/test'] } },
  model+: { start_from: 'english' },
}

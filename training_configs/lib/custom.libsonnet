// Frames of your own, from one file of annotations. docs/own-frames.md is the guide.
//
// `base` is an archive to add the frames to. Without one, training starts from `encoder`: a Hugging
// Face name, a folder, or 'lstm' for a small encoder that needs no download.
local experiment = import 'experiment.libsonnet';

function(
  annotations,
  ontology=null,
  language='en',
  encoder=if language == 'en' then 'sentence-transformers/all-MiniLM-L6-v2'
  else 'sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2',
  base=null,
  keep_old=true,
  epochs=20,
  dev_share=0.15,
  seed=0,
)
  local is_lstm = base == null && encoder == 'lstm';
  local is_frozen = base != null && keep_old;

  experiment(train={ frames: annotations + '#train' }, dev={ frames: annotations + '#dev' }) {
    dataset_reader: {
      type: 'multitask',
      readers: {
        frames: { type: 'jsonl', ontology: ontology, language: language, dev_share: dev_share, seed: seed },
      },
    },
    vocabulary+: { language: language, word_features: is_lstm },
    // No `held_out` is needed: the split keeps all copies of a text on the same side.
    data_loader: { type: 'mixed', batch_size: 4 },
    model: if base != null then { type: 'fine_tuned', archive: base, keep_old: keep_old } else super.model {
      encoder: if is_lstm then { type: 'lstm', word_dim: 50, hidden_dim: 64, num_layers: 1 }
      else { type: 'transformer', model_name: encoder, train_embeddings: false, bfloat16: true },
      dropout: 0.1,
      frames: { hidden_dim: 64, rank: 64, max_span_width: 30, interactions: true, targets: {} },
      loss+: { local_weight: 1 },
    },
    trainer+: {
      num_epochs: epochs,
      // A few sentences soon reach a perfect score, so calibration error breaks the tie.
      validation_metric: ['+frames_target_f1', '+frames_end_to_end_f1', '-frames_calibration_error'],
      optimizer: {
        type: 'adam',
        lr: if is_frozen then 0.03 else if base != null then 5e-4 else 4e-3,
        parameter_groups: if is_frozen || is_lstm then [] else [[['^encoder'], { lr: 1e-4 }]],
      },
      learning_rate_scheduler: { type: 'linear_with_warmup', warmup_steps: 10 },
    },
  }

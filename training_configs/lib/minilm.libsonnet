// One task alone on MiniLM, which is the encoder of english.jsonnet.
//
// `name` names both the corpus and the task. `learning_rate` is the encoder's.
local experiment = import 'experiment.libsonnet';

function(name, task, train, dev, epochs, learning_rate)
  experiment(train={ [name]: train }, dev={ [name]: dev }) {
    data_loader+: { batch_words: 500 },
    model+: {
      encoder: {
        type: 'transformer',
        model_name: 'sentence-transformers/all-MiniLM-L6-v2',
        // No dropout in the encoder: on a CPU, drawing its masks takes a fifth of the encoder's time.
        settings: { attention_probs_dropout_prob: 0, hidden_dropout_prob: 0 },
        train_embeddings: false,
        bfloat16: true,
        shapes: true,
      },
      dropout: 0.15,
      tasks: { [name]: task },
      loss+: { type: 'marginal' },
    },
    trainer+: {
      num_epochs: epochs,
      optimizer: {
        type: 'adamw',
        lr: 1.5e-3,
        weight_decay: 0,
        parameter_groups: [
          [['^encoder.transformer'], { lr: learning_rate, weight_decay: 0.01, fused: true }],
          [['^(encoder.shapes|%s)' % name], { fused: true }],
        ],
      },
      learning_rate_scheduler: { type: 'linear_with_warmup', warmup_steps: 100 },
    },
  }

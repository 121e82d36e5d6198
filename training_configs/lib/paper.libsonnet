// The hyperparameters of Peng et al. (2018), section 6.1. `tasks` lists frames, dm or both.
local experiment = import 'experiment.libsonnet';

function(tasks, cross_task=false)
  local has(task) = std.member(tasks, task);
  local framenet = std.extVar('FRAMENET_DIR');
  // The paper's code takes a clipped step at a rate of 0.33 for each example. Fewer and longer steps
  // learn as much in half the time. At the paper's rate, a batch would learn much less.
  local batch_size = 4, learning_rate = 0.7;

  experiment(
    train={
      [if has('frames') then 'frames']: framenet + '#train',
      [if has('frames') then 'exemplars']: framenet + '#exemplars',
      [if has('dm') then 'dm']: std.extVar('SDP_TRAIN'),
    },
    dev={
      [if has('frames') then 'frames']: framenet + '#dev',
      [if has('dm') then 'dm']: std.extVar('SDP_DEV'),
    },
  ) {
    vocabulary+: { word_features: true, word_vectors: std.extVar('WORD_VECTORS') },
    data_loader+: {
      batch_size: batch_size,
      // The paper's examples are targets. Steps are clipped to one length, so batches of sentences
      // would leave full text, with six targets in each, a sixth of its steps.
      count_targets: true,
      // FrameNet repeats the full text among its exemplars, and the paper's count of those includes it.
      [if has('frames') then 'shares']: { frames: 1.35, exemplars: 0.35 },
      [if has('frames') then 'held_out']+: { framenet+: [framenet + '#test'] },
    },
    model+: {
      encoder: {
        type: 'lstm',
        word_dim: 100,
        lemma_dim: 50,
        tag_dim: 50,
        hidden_dim: 200,
        num_layers: 2,
        word_dropout: 1.0,
        spread: 1.0,
      },
      // From torch's smaller weights, or word vectors of length 1, SGD is very slow to start.
      initializer: {
        regexes: [
          ['^encoder.lstm.weight', { type: 'xavier_uniform', gain: 1.5 }],
          ['^encoder.lstm.bias_hh', { type: 'lstm_hidden_bias' }],
          [
            '^(frames|dm).*(encoder.(first|second|output)|(top|head).[02]).weight',
            { type: 'xavier_uniform', gain: 5 / 3 },
          ],
        ],
      },
      [if has('frames') then 'frames']: {
        hidden_dim: 100,
        rank: 100,
        max_span_width: 20,
        cross_task: cross_task,
        // The paper's penalty is 0.01. With that, too few parts survive to improve the parses.
        [if cross_task then 'cross_penalty']: 1e-4,
        [if cross_task then 'cross_threshold']: 0.01,
      },
      [if has('dm') then 'dm']: { hidden_dim: 100 },
      // This one learns with the model. For the paper's frozen one, train paper/pruners.jsonnet and
      // give its archive as `model.pruner.archive`.
      pruner: { hidden_dim: 32, interactions: true },
    },
    trainer+: {
      num_epochs: 30,
      optimizer: {
        type: 'sparse_sgd',
        lr: learning_rate,
        // The paper's toolkit shrinks the weights by 1e-6 for each example. torch shrinks them for
        // each batch, by this setting times the learning rate.
        weight_decay: 1e-6 * batch_size / self.lr,
        parameter_groups: [[[''], { fused: true }]],
      },
      learning_rate_scheduler: { type: 'step', step_size: 10, gamma: 0.5 },
      // The paper has no average of weights. In this one, the last third of the steps weighs 80%.
      moving_average: { decay: 1, denominator: 5, interval: 100 },
    },
  }

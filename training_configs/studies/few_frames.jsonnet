// Does a second corpus help someone who has few frames? Every system learns from a tenth of
// FrameNet's full text and no exemplars, by the paper's recipe. Add `sizes` for a whole curve.
local paper = import '../lib/paper.libsonnet';
local framenet = std.extVar('FRAMENET_DIR');

// `shares` count in the whole of a corpus, at every size. So in each epoch every system takes the
// same number of steps on frames, which for a tenth is two passes.
local frames_share = 0.2;

// Frames pick the best epoch, so no time goes on a second corpus's development data.
local on_few_frames = {
  train_data_path+: { exemplars:: null },
  validation_data_path: { frames: framenet + '#dev' },
};

local system(tasks, shares={}, cross_task=false) = paper(tasks, cross_task) + on_few_frames + {
  data_loader+: { shares: { frames: frames_share } + shares },
  model+: { pruner: { archive: 'shared://pruners' } },
  trainer+: { num_epochs: 12, learning_rate_scheduler+: { step_size: 4 } },
};

{
  seeds: 3,
  curve: { corpus: 'frames', sizes: [0.1] },
  baseline: 'alone',
  test: { frames: framenet + '#test' },

  // The shares give a second corpus about as many steps as frames have.
  systems: {
    alone: system(['frames']),
    dm: system(['frames', 'dm'], { dm: 0.08 }),
    dm_cross_task: system(['frames', 'dm'], { dm: 0.08 }, cross_task=true),
    propbank: system(['frames'], { propbank: 0.2 }) {
      dataset_reader+: { readers+: { propbank+: { trees: false } } },
      train_data_path+: { propbank: std.extVar('PROPBANK_TRAIN') },
      model+: {
        tasks: { propbank: { type: 'propbank', frame_files: std.extVar('PROPBANK_FRAMES'), max_span_width: 20 } },
        initializer+: {
          regexes+: [['^propbank.*encoder.(first|second|output).weight', { type: 'xavier_uniform', gain: 5 / 3 }]],
        },
      },
    },
  },

  // The curve gives the pruners the same tenth, so the rest of FrameNet cannot leak through them.
  // All the systems share them, as in the paper. The development loss stops them from overfitting.
  shared: {
    pruners: (import '../paper/pruners.jsonnet') + on_few_frames + {
      data_loader+: { batch_words: 200, shares: { frames: 0.1, dm: 0.05 } },
      trainer+: { num_epochs: 10 },
    },
  },
}

// The experiments of Peng et al. (2018), section 6. `allennlp reproduce` runs this study, with its
// flags as the arguments, and sets the results beside the paper's.
//
// `dm_tests` has the paths of DM's test sets by name. `configs` may lack any of the systems.
function(
  seeds=1,
  fraction=1,
  dm_tests={},
  configs={
    basic: import 'basic.jsonnet',
    dm: import 'dm.jsonnet',
    noctp: import 'noctp.jsonnet',
    full: import 'full.jsonnet',
    pruners: import 'pruners.jsonnet',
  },
)
  local get(object, key, default) = if key in object && object[key] != null then object[key] else default;

  // Leaves `fraction` of the training steps, and of each stage of the learning rate. A stage is a
  // whole number of epochs, so the shares of the corpora make up the difference.
  local shortened(config) =
    local epochs = config.trainer.num_epochs;
    local schedule = get(config.trainer, 'learning_rate_scheduler', {});
    local stage = get(schedule, 'step_size', epochs);
    local new_stage = std.max(std.ceil(stage * fraction - 1e-9), 1);
    local new_epochs = std.ceil(epochs * new_stage / stage);
    local shares = get(config.data_loader, 'shares', {});
    config {
      trainer+: {
        num_epochs: new_epochs,
        [if 'step_size' in schedule then 'learning_rate_scheduler']+: { step_size: new_stage },
      },
      data_loader+: {
        shares: {
          [name]: get(shares, name, 1) * (epochs * fraction / new_epochs)
          for name in std.objectFields(config.train_data_path)
        },
      },
    };

  local with_frozen_pruner(config) =
    if get(config.model, 'pruner', {}) == {} then config
    else config { model+: { pruner: { archive: 'shared://pruners' } } };

  local names = [name for name in std.objectFields(configs) if name != 'pruners'];
  local frames_dev = std.prune([
    get(config.validation_data_path, 'frames', null)
    for config in std.objectValues(configs)
  ]);

  {
    seeds: seeds,
    systems: { [name]: with_frozen_pruner(shortened(configs[name])) for name in names },
    shared: { [if 'pruners' in configs then 'pruners']: configs.pruners },
    ensembles: {
      [if 'full' in configs then 'ensemble']: {
        system: 'full',
        members: 2,
        calibrate_on: get(configs.full.validation_data_path, 'frames', null),
      },
    },
    test: { [name]: { dm: dm_tests[name] } for name in std.objectFields(dm_tests) } + {
      [if frames_dev != [] then 'frames']: std.strReplace(frames_dev[0], '#dev', '#test'),
    },
  }

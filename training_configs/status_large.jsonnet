// The same task on the encoder of `english-large`. It is more accurate, and can teach the small one.
(import 'status.jsonnet') {
  model+: { encoder: (import 'english_large.jsonnet').model.encoder, start_from: 'english-large' },
  trainer+: {
    num_epochs: 2,
    optimizer+: {
      parameter_groups: [[['^encoder'], { lr: 7e-4, fused: true }], [['^status'], { fused: true }]],
    },
  },
}

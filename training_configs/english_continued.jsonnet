// The shipped model. It starts from ENGLISH_BASE, an archive that knows frames, DM and trees, and
// learns PropBank, factuality and web text's trees while it goes on practising those three.
// docs/model-card.md has the command that rebuilds it.
(import 'english.jsonnet') {
  data_loader+: {
    shares: { frames: 3, exemplars: 0.3, dm: 1.5, trees: 0.6, propbank: 5, factuality: 2.5 },
    periods: { frames: [0.15, 1], exemplars: [0, 0.85] },
    substitutions: {},
  },
  model+: { start_from: std.extVar('ENGLISH_BASE') },
  trainer+: {
    optimizer+: {
      parameter_groups: [
        [['^encoder.transformer'], { lr: 2e-4, weight_decay: 0.01, fused: true }],
        [['^(encoder.shapes|frames|dm)'], { lr: 6e-4, fused: true }],
        [['^(trees|sieve)'], { lr: 1e-3, fused: true }],
        [['^propbank'], { fused: true }],
      ],
    },
  },
}

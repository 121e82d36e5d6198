// `english-large`, as `make models` trains it: every task, from RoBERTa's public weights.
(import '../english_large.jsonnet') + (import '../lib/shipped.libsonnet') + {
  data_loader+: {
    shares: {
      frames: 2,
      exemplars: 0.375,
      dm: 1,
      trees: 0.4,
      web: 1.75,
      propbank_examples: 0.4,
      implied_agents: 1,
      status: 1.25,
      gum: 2,
      litbank: 1.25,
      stories: 1.25,
      gap: 0.25,
    },
  },
}

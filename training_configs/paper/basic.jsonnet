// The paper's BASIC: frames alone.
(import '../lib/paper.libsonnet')(['frames'])

// The paper's FULL: frames and DM, with cross-task parts over latent arcs.
(import '../lib/paper.libsonnet')(['frames', 'dm'], cross_task=true)

// The paper's single-task baseline for DM.
(import '../lib/paper.libsonnet')(['dm'])

// The paper's NoCTP: frames and DM share the encoder, with no cross-task parts.
(import '../lib/paper.libsonnet')(['frames', 'dm'])

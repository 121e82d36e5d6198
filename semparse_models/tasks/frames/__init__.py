"""The task type `frames`: FrameNet's targets, frames and arguments."""

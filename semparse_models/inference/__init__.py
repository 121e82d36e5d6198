"""Compiled decoding: arrays of scores in, structures out."""

"""Semantic role labelling: what the FrameNet and PropBank tasks share.

A *predicate* is a FrameNet target or a PropBank predicate. Its *sense* is a frame or a roleset.
"""

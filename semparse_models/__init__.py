"""Frames, semantic dependencies and trees from one model, trained on disjoint corpora."""

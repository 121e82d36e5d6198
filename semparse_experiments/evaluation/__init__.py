"""Scores a trained model on annotated corpora."""

"""Corpora of whole documents, with their mentions and speakers."""

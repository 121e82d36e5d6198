"""Registrable losses. They see scores and decoders, and nothing of how scores are made."""

"""Coreference: mentions, their entities and names, and the speakers of quotations."""

"""Weighted grammars with latent substates: parsing with them, and learning them."""

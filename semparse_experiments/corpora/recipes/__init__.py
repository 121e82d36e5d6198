"""A module for each corpus, or for each family of corpora that are made in the same way."""

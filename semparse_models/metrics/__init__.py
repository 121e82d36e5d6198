"""The official scorers. Each takes pairs of sentences with `add`, and gives `results`."""

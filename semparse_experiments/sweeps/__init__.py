"""`allennlp sweep`: trains each system of a study with each seed, and compares the systems."""

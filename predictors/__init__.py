"""The predictor, and the `allennlp` command."""

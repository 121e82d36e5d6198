"""Jsonnet configs and the sample corpus. `allennlp init` copies them."""

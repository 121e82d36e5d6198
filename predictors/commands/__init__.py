"""The sub-commands of `allennlp`."""

"""The `allennlp` command. Each sub-command is one module, listed in `main`."""

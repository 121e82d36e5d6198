"""The vocabulary would import transformers, which takes seconds, for one annotation."""
# Stand in for the import of PreTrainedTokenizer in: data/vocabulary.py

PreTrainedTokenizer = "transformers.PreTrainedTokenizer"

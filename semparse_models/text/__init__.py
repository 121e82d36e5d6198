"""From characters to sentences, tokens, lemmas, tags and lexicon matches."""

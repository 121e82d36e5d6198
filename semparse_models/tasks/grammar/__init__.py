"""The task of a `grammar_parser`: trees from a latent grammar."""

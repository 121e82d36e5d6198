"""Registrable encoders: sentences in, a vector for each token out."""

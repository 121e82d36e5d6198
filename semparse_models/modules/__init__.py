"""PyTorch encoders and scorers.

A batch's tokens lie end to end in one (tokens, dim) tensor, so nothing past the encoder is padded.
A token's *position* is its row there.
"""

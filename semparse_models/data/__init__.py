"""What readers hand to a model, and the vocabulary that is learned from it."""

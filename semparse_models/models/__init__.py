"""The Registrable Model, its Vocabulary, and its three tasks."""

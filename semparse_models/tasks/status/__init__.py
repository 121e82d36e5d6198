"""The task type `status`: whether each event happened, and which words say so."""

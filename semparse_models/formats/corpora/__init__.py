"""Annotated corpora, each with its reader beside its writer."""

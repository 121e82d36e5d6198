"""Analyses as HTML, with no script and no outside asset. This format is only written."""

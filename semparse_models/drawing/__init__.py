"""Analyses as HTML, with no outside asset. This format is only written.

Everything is drawn here. The script only adds the filters, and unpacks the folds of a long result.
"""

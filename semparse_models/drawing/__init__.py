"""Analyses as HTML, with no outside asset. This format is only written.

Everything is drawn here and can be read without a script. The script only adds the filters.
"""

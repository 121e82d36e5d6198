"""Joins the words of the English Web Treebank to labels that are published without them."""

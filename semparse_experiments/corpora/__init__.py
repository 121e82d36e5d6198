"""What `allennlp corpora` does: gets public corpora, and puts them in the forms that we read.

Each corpus has a recipe in `recipes/`, and is listed in `catalogue`. `getting` runs the recipes, on
files that `downloads` or `copies` brought and that `sources` checked.
"""

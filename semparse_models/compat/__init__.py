"""What makes AllenNLP 2.10.1 run on current libraries.

`build` applies the files in the folder `edits` to AllenNLP's published wheel, once, when this
distribution is built. Nothing is patched at run time.
"""

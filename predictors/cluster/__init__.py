"""`allennlp parse` on the workers of a Dask cluster."""

"""What `allennlp analyze` writes: the numbers, their plots, and the page of both."""

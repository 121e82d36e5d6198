"""What `allennlp analyze` writes: the numbers, their plots, and a page that shows both."""

"""One codec for each format. Each has `read(source, report)` and `write(documents, stream)`."""

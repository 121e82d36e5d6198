"""One codec a format. Each has `read(source, report)` and `write(documents, stream)`."""

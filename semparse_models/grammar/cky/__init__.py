"""The CKY engine: a dense chart for unpruned passes, and a sparse forest for pruned ones."""

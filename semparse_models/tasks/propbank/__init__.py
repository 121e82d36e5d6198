"""The task type `propbank`: predicates, their rolesets and arguments, and their factuality."""

"""The task type `spans`: labelled spans, such as names or chunks."""

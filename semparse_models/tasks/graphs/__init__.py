"""The task type `graph`: labelled dependency graphs, such as DM's."""

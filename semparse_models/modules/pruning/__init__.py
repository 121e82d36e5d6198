"""Pruners, which rule out unlikely spans and arcs before the tasks score them."""

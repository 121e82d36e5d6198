"""Analyses as events: who did what, and whether it happened. docs/events.md is the guide."""

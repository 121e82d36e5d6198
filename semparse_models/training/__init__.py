"""What feeds the trainer."""

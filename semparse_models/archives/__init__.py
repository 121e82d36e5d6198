"""Model archives: their format, what is trusted in them, and how they are loaded."""

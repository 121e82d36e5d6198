"""Other programs' grammars."""

"""Users' prose, in plain text and in documents."""

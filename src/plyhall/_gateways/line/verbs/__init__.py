"""The verbs that a client may send. Each module here registers its own."""

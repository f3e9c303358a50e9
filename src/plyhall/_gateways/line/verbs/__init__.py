"""The verbs that a client may send. Each module has a table of its own, and `line/server.py` joins them."""

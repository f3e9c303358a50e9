"""The server apart from its protocols: accounts, the lobby, the tables and the store."""

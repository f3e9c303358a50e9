"""The server's tools for study."""

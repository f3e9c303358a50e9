"""Keeps an engine on a server."""

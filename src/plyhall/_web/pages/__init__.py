"""The routes. Each module has a `router`, and `app.py` puts them together."""

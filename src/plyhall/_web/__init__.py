"""The website, its JSON API and its WebSocket."""

"""The routes. Each module here has a `router`, and may have `NAV`, a `frame.Nav`, for a link in the header."""

"""A club's members, and what its administrators do."""

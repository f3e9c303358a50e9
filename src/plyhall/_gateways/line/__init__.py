"""The line protocol, over any transport."""

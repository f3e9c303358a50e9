"""Ratings, match statistics and pairings."""

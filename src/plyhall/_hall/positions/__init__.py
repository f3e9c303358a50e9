"""The index of the positions in the archive, for the explorer and the search."""

"""The built-in games. Each folder holds all of one game, and is found through its entry point as any other would be."""

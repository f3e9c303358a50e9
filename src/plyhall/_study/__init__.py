"""What the explorer, the analysis board and the trainer do with games, apart from any server."""

"""Game records: one model, the grammars that games share, and the notation. Each game's folder has its own formats."""

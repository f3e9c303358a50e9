"""How other programs' Othello engines are spoken to, and how ours answers in their protocols."""

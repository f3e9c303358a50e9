"""How other programs' Kropki engines are spoken to."""

"""Boards as pictures. Everything here draws a `Diagram`, and knows no rules."""

"""Game records: one model, and a module for each format."""

"""A module for each command, named after it, with a function or Typer group called `command`.

All of them are loaded for `--help`, so each imports the rest of Plyhall inside its function.
"""

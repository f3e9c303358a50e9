"""Round robins, Swiss tournaments and ladders. `service.py` is the way in."""

"""Round robins, Swiss tournaments and ladders. `services/tournaments.py` is the way in."""

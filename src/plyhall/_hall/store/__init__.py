"""The database: its schema, its migrations and the group commits that write to it."""

from plyhall._hall.store.database import StoreError, default_folder
from plyhall._hall.store.journal import Store

__all__ = ["Store", "StoreError", "default_folder"]

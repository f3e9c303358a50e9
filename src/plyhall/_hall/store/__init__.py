"""The database: its schema, its migrations and the group commits that write to it."""

from plyhall._hall.store.database import StoreError, default_folder
from plyhall._hall.store.journal import Store
from plyhall._hall.store.outbox import Outbox

__all__ = ["Outbox", "Store", "StoreError", "default_folder"]

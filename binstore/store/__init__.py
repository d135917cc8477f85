"""The database file: opening it, changing it all or nothing, and removing from it."""

from binstore.store.connection import Store
from binstore.store.session import Record, Session

__all__ = ["Record", "Session", "Store"]

"""The asyncio client that bots and the terminal use."""

from plyhall._client.boards import Result, Turn
from plyhall._client.client import Client, connect

__all__ = ["Client", "Result", "Turn", "connect"]

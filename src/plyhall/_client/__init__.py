"""The asyncio client that bots and the terminal use."""

from plyhall._client.client import Client, connect
from plyhall._protocol.boards import Result, Turn

__all__ = ["Client", "Result", "Turn", "connect"]

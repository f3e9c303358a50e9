"""Turns a connection away so that its client gets to read why."""

import asyncio

_LINGER_SECONDS = 2
# Well within the files that the server keeps spare.
_MOST_LINGERING = 32
_lingering: dict[asyncio.Transport, asyncio.TimerHandle] = {}


class _Deaf(asyncio.Protocol):
    def __init__(self, transport: asyncio.Transport) -> None:
        self._transport = transport

    def connection_lost(self, exc: Exception | None) -> None:
        _let_go(self._transport)


def _let_go(transport: asyncio.Transport) -> None:
    if timer := _lingering.pop(transport, None):
        timer.cancel()
        transport.abort()


def turn_away(transport: asyncio.Transport, words: str) -> None:
    """Closing with the client's first bytes unread would reset the connection, and the words with it.

    The transport's former protocol hears no more of it.
    """
    if len(_lingering) >= _MOST_LINGERING:
        _let_go(next(iter(_lingering)))
    _lingering[transport] = asyncio.get_running_loop().call_later(_LINGER_SECONDS, _let_go, transport)
    transport.set_protocol(_Deaf(transport))
    transport.write(words.encode())
    if transport.can_write_eof():
        transport.write_eof()

"""What the server says of itself."""

from __future__ import annotations

from typing import TYPE_CHECKING

from plyhall._gateways.line.vocabulary import notice
from plyhall._hall.services.upkeep import ServerState

if TYPE_CHECKING:
    from plyhall._gateways.line.session import LineSession


@notice(ServerState)
def server_state(session: LineSession, news: ServerState) -> str:
    return f"server {news.state}"

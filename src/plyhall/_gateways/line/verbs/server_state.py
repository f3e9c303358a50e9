"""What the server says of itself."""

from plyhall._gateways.line.session import LineSession
from plyhall._gateways.line.vocabulary import Vocabulary
from plyhall._hall.upkeep import ServerState

words = Vocabulary()


@words.notice(ServerState)
def server_state(session: LineSession, news: ServerState) -> str:
    return f"server {news.state}"

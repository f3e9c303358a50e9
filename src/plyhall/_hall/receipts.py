"""Who asked for what the server is doing. They pay for its background work, and hear if a write of it fails."""

from collections.abc import Callable
from contextvars import ContextVar

from plyhall._hall.errors import HallError


class Receipt:
    """Of one command or web request."""

    __slots__ = ("_on_failure", "has_failed", "has_written", "is_open", "user")

    def __init__(self, user: str, on_failure: Callable[[HallError], object] | None = None) -> None:
        self.user = user
        """A member's name, or else an address."""
        self.is_open = True
        """Until the command is done. What its timers write later is not the asker's business."""
        self.has_written = self.has_failed = False
        self._on_failure = on_failure

    def report(self) -> None:
        """Tell the asker, once, if a write has failed."""
        if self.has_failed and self._on_failure:
            tell, self._on_failure = self._on_failure, None
            tell(not_stored())


current_receipt: ContextVar[Receipt | None] = ContextVar("receipt", default=None)


def not_stored() -> HallError:
    return HallError("not-stored", "the server failed to store that, so it has not been done")

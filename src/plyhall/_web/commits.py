"""No answer leaves before all that it could tell of is on disk, and a write that fails is not passed off as done."""

from collections.abc import Awaitable, Callable

from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from plyhall._hall.errors import HallError
from plyhall._hall.limits import address_key
from plyhall._hall.receipts import Receipt, current_receipt, not_stored
from plyhall._hall.store import Store

# These tell of nothing that is stored, and must answer while the store is away.
_AT_ONCE = ("/healthz", "/metrics", "/static/", "/strings/")


class AfterCommit:
    def __init__(
        self, app: ASGIApp, store: Store, complain: Callable[[Request, Exception], Awaitable[Response]]
    ) -> None:
        self._app = app
        self._store = store
        self._complain = complain

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["path"].startswith(_AT_ONCE):
            await self._app(scope, receive, send)
            return
        receipt = Receipt(address_key(scope["client"][0]) if scope.get("client") else "")
        is_replaced = False

        async def send_once_stored(message: Message) -> None:
            nonlocal is_replaced
            if message["type"] == "http.response.start":
                receipt.is_open = False
                try:
                    # A write is not given up in an outage, so neither is its answer.
                    await self._store.settled(patiently=receipt.has_written)
                    if receipt.has_failed:
                        raise not_stored()
                except HallError as error:
                    is_replaced = True
                    request = Request(scope)
                    request.state.account = None
                    await (await self._complain(request, error))(scope, receive, send)
            if not is_replaced:
                await send(message)

        token = current_receipt.set(receipt)
        try:
            await self._app(scope, receive, send_once_stored)
        finally:
            current_receipt.reset(token)

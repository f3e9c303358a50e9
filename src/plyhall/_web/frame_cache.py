"""The replays that were asked for lately. Those who ask for one at the same time share the work."""

import asyncio
from collections import OrderedDict
from collections.abc import Callable, Coroutine, Hashable
from typing import Any

_MOST_CHARACTERS = 16_000_000


class FrameCache:
    def __init__(self) -> None:
        self._texts: OrderedDict[Hashable, str] = OrderedDict()
        self._characters = 0
        self._making: dict[Hashable, asyncio.Event] = {}

    async def get(self, key: Hashable, make: Callable[[], Coroutine[Any, Any, str]]) -> str:
        while under_way := self._making.get(key):
            await under_way.wait()
        if key in self._texts:
            self._texts.move_to_end(key)
            return self._texts[key]
        self._making[key] = asyncio.Event()
        try:
            text = self._texts[key] = await make()
        finally:
            self._making.pop(key).set()
        self._characters += len(text)
        while self._characters > _MOST_CHARACTERS:
            self._characters -= len(self._texts.popitem(last=False)[1])
        return text

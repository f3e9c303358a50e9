"""Where jobs are done. A runner puts each answer in `news`, then None for a job's end or the error that ended it."""

import queue
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable

from plyhall._arena.slot import OwnSlot, Slot
from plyhall._arena.work import Answer, Job


class Runner(ABC):
    def __init__(self) -> None:
        self.news: queue.SimpleQueue[Answer | Exception | None] = queue.SimpleQueue()

    @abstractmethod
    def capacity(self) -> int:
        """How many jobs it should hold at once."""

    @abstractmethod
    def submit(self, job: Job) -> None: ...

    @abstractmethod
    def close(self) -> None:
        """Drop the jobs in hand, and end every engine."""


class LocalRunner(Runner):
    def __init__(self, slots: int, new_slot: Callable[[], Slot | OwnSlot] = Slot) -> None:
        super().__init__()
        self._new_slot = new_slot
        self._size = slots
        self._slots: list[Slot | OwnSlot] = []
        # The slot that worked last is taken first, since its engines are running.
        self._idle: list[queue.SimpleQueue[Job | None]] = []
        self._inboxes: list[queue.SimpleQueue[Job | None]] = []

    def capacity(self) -> int:
        return self._size

    def submit(self, job: Job) -> None:
        if not self._idle:
            self._slots.append(self._new_slot())
            self._inboxes.append(queue.SimpleQueue())
            threading.Thread(target=self._attend, args=(self._slots[-1], self._inboxes[-1]), daemon=True).start()
            self._inboxes[-1].put(job)
        else:
            self._idle.pop().put(job)

    def _attend(self, slot: Slot | OwnSlot, inbox: queue.SimpleQueue[Job | None]) -> None:
        try:
            while job := inbox.get():
                for answer in slot.work(job):
                    self.news.put(answer)
                self._idle.append(inbox)
                self.news.put(None)
        except Exception as error:
            self.news.put(error)

    def close(self) -> None:
        for slot, inbox in zip(self._slots, self._inboxes, strict=True):
            inbox.put(None)
            slot.dismiss()
        for slot in self._slots:
            slot.wait()


class InlineRunner(Runner):
    """In the caller's thread, where a function finds its thread's state, and Ctrl-C reaches it."""

    def __init__(self, slot: OwnSlot) -> None:
        super().__init__()
        self._slot = slot

    def capacity(self) -> int:
        return 1

    def submit(self, job: Job) -> None:
        for answer in self._slot.work(job):
            self.news.put(answer)
        self.news.put(None)

    def close(self) -> None:
        self._slot.dismiss()
        self._slot.wait()
